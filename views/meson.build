views_sources = files(
  'access_view.c',
  'block_view.c',
  'canvas.c',
  'findings_view.c',
  'grid_view.c',
  'heat.c',
  'highlight.c',
  'layout.c',
  'memory_view.c',
  'registers_view.c',
  'sass_view.c',
  'source_view.c',
  'stack_view.c',
  'table_view.c',
  'text_views.c',
  'timeline_view.c',
  'top_line.c',
  'variables_view.c',
  'view.c',
)

views = declare_dependency(link_with: static_library('views', views_sources, dependencies: core), dependencies: core)
