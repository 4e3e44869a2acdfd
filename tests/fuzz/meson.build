wrapped = []
foreach function : ['child_start', 'connect', 'fork', 'image_open', 'kill', 'map_file', 'poll', 'posix_spawnp', 'unmap_file']
  wrapped += '-Wl,--wrap=' + function
endforeach

executable(
  'fuzzer',
  'file_harnesses.c',
  'harness.c',
  'reply_harness.c',
  'request_harness.c',
  'sandbox.c',
  'section_harnesses.c',
  'tour.c',
  'typed_harnesses.c',
  get_option('fuzzing') ? [] : 'replay.c',
  dependencies: tui,
  link_args: wrapped + (get_option('fuzzing') ? ['-fsanitize=fuzzer'] : []),
)
