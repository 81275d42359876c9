- id: bicepx-lint
  name: bicepx lint
  description: Report the errors and warnings of Bicep files.
  entry: bicepx lint
  language: golang
  files: \.bicep(param)?$
  require_serial: true

- id: bicepx-check
  name: bicepx check
  description: Find the parameters for which a Bicep file fails to deploy.
  entry: bicepx check
  language: golang
  files: \.bicep$
  require_serial: true

- id: bicepx-format
  name: bicepx format
  description: Format Bicep files in place.
  entry: bicepx format
  language: golang
  files: \.bicep(param)?$
  require_serial: true

- id: bicepx-build
  name: bicepx build
  description: Write the template beside each main.bicep, when any Bicep file has changed.
  entry: bicepx build
  args: [--pattern, "**/main.bicep"]
  language: golang
  files: (\.bicep|bicepconfig\.json)$
  pass_filenames: false
