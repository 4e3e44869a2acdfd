project(
  'warpsight',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
# The program finds its lessons from where it is, so that an installation can be moved.
lessons = get_option('datadir') / 'warpsight/lessons'
lessons_from_program = lessons
foreach folder : get_option('bindir').split('/')
  lessons_from_program = '..' / lessons_from_program
endforeach
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DWARPSIGHT_VERSION="@0@"'.format(meson.project_version()),
  '-DWARPSIGHT_LESSONS="@0@"'.format(lessons_from_program),
  language: 'c',
)
if get_option('fuzzing')
  # Tracing each comparison would take two thirds of the time. Those of texts are still seen.
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-coverage=trace-cmp', language: 'c')
endif
sanitizer_options = []
if get_option('b_sanitize') != 'none'
  add_project_arguments('-fno-sanitize-recover=all', language: 'c')
  sanitizer_options = configure_file(
    input: 'tests/sanitizers.c.in',
    output: 'sanitizers.c',
    configuration: {'folder': meson.current_build_dir()},
  )
endif
top = include_directories('.')

# Linked statically where the system allows it, so that the binary can be copied to a GPU machine that lacks them.
portable = []
foreach library : [
  ['dwarf', 'libdwarf', 'libdwarf'],
  ['jansson', 'jansson', ''],
  ['utf8proc', 'libutf8proc', ''],
]
  shared = dependency(library[1], required: false, method: 'pkg-config')
  if not shared.found()
    portable += declare_dependency(
      compile_args: ['-isystem', '/usr/include' / library[2]],
      dependencies: cc.find_library(library[0], static: true),
    )
  else
    # An archive from anywhere else could be of another version than the headers.
    archive = shared.get_variable('libdir') / 'lib' + library[0] + '.a'
    archived = declare_dependency(link_args: archive, dependencies: shared.partial_dependency(compile_args: true))
    portable += import('fs').is_file(archive) ? archived : shared
  endif
endforeach

cuda_headers = get_option('debugger_headers') != '' ? get_option('debugger_headers') : '/usr/local/cuda/extras/Debugger/include'
cuda = declare_dependency(compile_args: ['-isystem', cuda_headers])
# Programs and core dumps need NVIDIA's headers and Linux. Recordings need neither.
with_cuda = host_machine.system() == 'linux' and import('fs').is_file(cuda_headers / 'cudadebugger.h')
if not with_cuda
  warning('no cudadebugger.h in ' + cuda_headers + ' (see -Ddebugger_headers), or not Linux: this build plays recordings only')
endif

libraries = portable + [
  cuda,
  dependency('libelf'),
  dependency('zlib'),
  dependency('libzstd'),
  dependency('threads'),
  cc.find_library(host_machine.system() == 'darwin' ? 'c++' : 'supc++'),
  cc.find_library('m'),
  cc.find_library('dl', required: false),
  cc.find_library('util', required: false),
  cc.find_library('iconv', required: false),
]

agent = []
if with_cuda
  subdir('core/agent')
  agent = shared_module(
    'agent',
    agent_sources,
    name_prefix: '',
    include_directories: top,
    dependencies: [cc.find_library('dl'), dependency('threads')],
    override_options: ['b_sanitize=none', 'b_coverage=false', 'debug=false'],
  )
endif
keymaps = files('keymaps/default', 'keymaps/gdb', 'keymaps/presenter', 'keymaps/vim', 'keymaps/vscode')
embedded = custom_target(
  'embedded',
  input: [agent, keymaps],
  output: 'embedded.c',
  command: [find_program('scripts/embed'), '@INPUT@'],
  capture: true,
)

subdir('core')
subdir('views')
subdir('tui')

warpsight = executable(
  'warpsight',
  'tui/main.c',
  sanitizer_options,
  dependencies: tui,
  install: true,
  install_rpath: '$ORIGIN/../lib/warpsight', # where the tarball has its libraries
)

subdir('packaging')

if get_option('tests')
  subdir('tests')
elif get_option('fuzzing')
  subdir('tests/fuzz')
endif
