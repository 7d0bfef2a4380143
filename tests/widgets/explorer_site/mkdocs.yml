site_name: Explorers
site_url: http://127.0.0.1/course/
site_dir: public/course
theme:
  name: material
  features: [navigation.instant]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Go dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Go light }
markdown_extensions:
  - pymdownx.tabbed: { alternate_style: true }
plugins: [search, labkit]
