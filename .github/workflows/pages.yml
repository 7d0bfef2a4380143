name: Pages

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  # This job runs the course's code, so its token can only read.
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install -r requirements.txt

      # Only a pull request reuses results. What is published has just been run in full.
      - if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v5
        with:
          path: .cache/labkit
          key: labkit-${{ github.sha }}
          restore-keys: labkit-
      - if: github.event_name != 'pull_request'
        id: pages
        uses: actions/configure-pages@v6
      - run: mkdocs build --strict
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url || 'https://example.invalid' }}
          COURSE_GIT_URL: git+${{ github.server_url }}/${{ github.repository }}@${{ github.sha }}
      - if: hashFiles('.cache/labkit/*.json') != ''
        uses: actions/cache/save@v5
        with:
          path: .cache/labkit
          key: labkit-${{ github.sha }}
      - if: github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
