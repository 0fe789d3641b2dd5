models:
  - name: noise_settings
    description: One row per var that the noise study was built with.
    columns: &columns
      - {name: name, data_type: string, description: The var.}
      - {name: value, data_type: string, description: "Its value, as JSON."}

  - name: icu_settings
    description: One row per var that the missingness study was built with.
    columns: *columns
