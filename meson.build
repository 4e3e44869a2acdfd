project(
  'warpsight',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DWARPSIGHT_VERSION="@0@"'.format(meson.project_version()), language: 'c')
top = include_directories('.')

# Linked statically where the system allows it, so that the binary can be copied to a GPU machine that lacks them.
portable = []
foreach library : [
  ['dwarf', 'libdwarf', 'libdwarf'],
  ['jansson', 'jansson', ''],
  ['utf8proc', 'libutf8proc', ''],
]
  shared = dependency(library[1], required: false, method: 'pkg-config')
  places = shared.found() ? [shared.get_variable('libdir')] : []
  archived = cc.find_library(library[0], static: true, required: not shared.found(), dirs: places)
  headers = shared.found() ? shared.partial_dependency(compile_args: true) : declare_dependency(compile_args: ['-isystem', '/usr/include' / library[2]])
  portable += archived.found() ? [archived, headers] : shared
endforeach

cuda_headers = get_option('debugger_headers') != '' ? get_option('debugger_headers') : '/usr/local/cuda/extras/Debugger/include'
cuda = declare_dependency(compile_args: ['-isystem', cuda_headers])
if not cc.has_header('cudadebugger.h', dependencies: cuda)
  error('cudadebugger.h is not in ' + cuda_headers + ': run scripts/setup, or name its folder with -Ddebugger_headers=')
endif

libraries = portable + [
  cuda,
  dependency('libelf'),
  dependency('zlib'),
  dependency('threads'),
  cc.find_library('stdc++'),
  cc.find_library('m'),
  cc.find_library('dl'),
  cc.find_library('util'),
]

agent = shared_module(
  'agent',
  'core/engine/agent.c',
  name_prefix: '',
  include_directories: top,
  dependencies: [cc.find_library('dl'), dependency('threads')],
  override_options: ['b_sanitize=none', 'b_coverage=false', 'debug=false'],
)
embedded = custom_target(
  'embedded',
  input: [agent, 'keymaps/default'],
  output: 'embedded.c',
  command: [find_program('scripts/embed'), '@INPUT@'],
  capture: true,
)

subdir('core')
subdir('views')
subdir('tui')

warpsight = executable(
  'warpsight',
  tui_sources,
  dependencies: [views, dependency('ncursesw')],
  install: true,
)

if get_option('tests')
  subdir('tests')
endif
