core_sources = []
subdir('base')
subdir('symbols')
subdir('target')
if with_cuda
  subdir('engine')
endif
subdir('eval')
subdir('explain')
subdir('doctor')
subdir('control')
subdir('commands')
subdir('scene')

core = declare_dependency(
  link_with: static_library('core', core_sources, embedded, include_directories: top, dependencies: libraries),
  include_directories: top,
  dependencies: libraries,
)
