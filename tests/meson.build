executable('terminal', 'terminal.c', dependencies: [cc.find_library('util'), dependency('vterm', static: true)])

subdir('unit')
subdir('mock')
subdir('fuzz')
