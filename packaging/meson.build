data = get_option('datadir')

custom_target(
  'man page',
  output: 'warpsight.1',
  command: [warpsight, '--generate', 'man'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
install_data('warpsight.bash', rename: 'warpsight', install_dir: data / 'bash-completion/completions')
install_data('_warpsight', install_dir: data / 'zsh/site-functions')
install_data(keymaps, install_dir: data / 'warpsight/keymaps')
install_subdir('../demos', install_dir: lessons, strip_directory: true, exclude_files: ['record', 'run'])
install_subdir('../docs', install_dir: data / 'doc/warpsight')
install_data('../README.md', '../LICENSE', install_dir: data / 'doc/warpsight')

# For `meson dist`. tests/run has the real suites.
test('a lesson plays', warpsight, args: ['--batch', '-ex', 'next', files('../demos/divergence.rec')])
