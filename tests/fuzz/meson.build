wrapped = []
foreach function : ['connect', 'fork', 'image_open', 'kill', 'map_file', 'posix_spawnp', 'unmap_file']
  wrapped += '-Wl,--wrap=' + function
endforeach

executable(
  'fuzzer',
  'file_harnesses.c',
  'harness.c',
  'sandbox.c',
  'section_harnesses.c',
  'tour.c',
  'typed_harnesses.c',
  get_option('fuzzing') ? [] : 'replay.c',
  dependencies: tui,
  link_args: wrapped + (get_option('fuzzing') ? ['-fsanitize=fuzzer'] : []),
)
