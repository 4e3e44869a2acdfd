nvcc = find_program('nvcc')
nvdisasm = find_program('nvdisasm')

# Classrooms have all of these, and none is needed to compile for it. cubins.c has the same list.
foreach architecture : ['75', '86', '89', '90', '100', '120']
  foreach build : [
    ['addressing', 'debug'],
    ['addressing', 'optimised'],
    ['frames', 'debug'],
    ['frames', 'optimised'],
    ['values', 'debug'],
    ['steps', 'debug'],
    ['instructions', 'debug'],
    ['instructions', 'optimised'],
  ]
    name = '-'.join(build + [architecture])
    flags = build[1] == 'debug' ? ['-G'] : ['-O3', '-lineinfo']
    cubin = custom_target(
      input: '../programs' / build[0] + '.cu',
      output: name + '.cubin',
      command: [nvcc, '-w', '-cubin', '-arch=sm_' + architecture, flags, '@INPUT@', '-o', '@OUTPUT@'],
      build_by_default: true,
    )
    if build[0] in ['addressing', 'instructions']
      custom_target(
        input: cubin,
        output: name + '.sass',
        command: [nvdisasm, '--print-code', '--print-line-info', '@INPUT@'],
        capture: true,
        build_by_default: true,
      )
    endif
  endforeach
endforeach

cmocka = dependency('cmocka')
support = static_library(
  'support',
  'cubins.c',
  'listing.c',
  'scripted_machine.c',
  c_args: '-DCUBIN_FOLDER="@0@"'.format(meson.current_build_dir()),
  dependencies: [core, cmocka],
)

foreach unit : [
  'bytes',
  'command',
  'containers',
  'draft',
  'exceptions',
  'floats',
  'holders',
  'location',
  'memory_op',
  'names',
  'recording',
  'rule',
  'sass',
  'snapshot',
  'spec',
  'stepping',
  'symbols',
  'text',
  'tracee',
  'transcript',
]
  executable(unit + '_test', unit + '_test.c', link_with: support, dependencies: [core, cmocka])
endforeach
