plain = ['b_sanitize=none', 'b_coverage=false']
mock_driver = shared_library(
  'cuda',
  'crowd.c',
  'debugger_half.c',
  'machine.c',
  'program_half.c',
  soversion: 1,
  include_directories: top,
  dependencies: [cuda, dependency('threads')],
  link_args: '-Wl,-Bsymbolic-functions',
  override_options: plain,
)
executable(
  'job',
  'job.c',
  include_directories: top,
  link_with: mock_driver,
  dependencies: [cuda, cc.find_library('dl')],
  override_options: plain + ['optimization=0'],
)
shared_library('strangers', 'strangers.c', override_options: plain)
