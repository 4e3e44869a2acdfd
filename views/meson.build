views_sources = files(
  'block_view.c',
  'canvas.c',
  'grid_view.c',
  'highlight.c',
  'layout.c',
  'source_view.c',
  'stack_view.c',
  'text_views.c',
  'timeline_view.c',
  'top_line.c',
  'variables_view.c',
  'view.c',
)

views = declare_dependency(link_with: static_library('views', views_sources, dependencies: core), dependencies: core)
