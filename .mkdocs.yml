site_name: Quillprint
# Pages then open from the folder site/ with no server, and fetch nothing.
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
plugins: []
exclude_docs: |
  /reference/generate.py
  /examples/*/
  __pycache__/
validation:
  omitted_files: warn
  anchors: warn
nav:
  - README.md
  - guides/app.md
  - Tasks:
      - guides/screen.md
      - guides/verify.md
      - guides/attribute.md
      - guides/reuse.md
      - guides/segment.md
      - guides/explore.md
      - guides/evaluate.md
  - In and out:
      - guides/files.md
      - guides/formats.md
      - guides/messages.md
      - guides/languages.md
      - guides/features.md
      - guides/reports.md
      - guides/cases.md
      - examples/README.md
  - Building on it:
      - guides/research.md
      - guides/applications.md
      - guides/http.md
      - guides/guards.md
      - guides/plugins.md
      - guides/plugin-api.md
      - recipes.md
      - scale.md
      - architecture.md
  - Methods:
      - methods/partial-correlation.md
      - methods/calibration.md
      - methods/impostors-and-unmasking.md
      - methods/further-verifiers.md
      - methods/kernel-ridge.md
      - methods/marusenko.md
      - methods/delta.md
      - methods/reuse.md
      - methods/semantic-reuse.md
      - methods/reuse-index.md
      - methods/svdplag.md
      - methods/screening.md
      - methods/segmentation.md
      - methods/style-cracks.md
      - methods/explore.md
      - methods/evaluation.md
  - Reference:
      - reference/commands.md
      - reference/components.md
      - reference/recipes.md
      - reference/api.md
      - benchmarks.md
