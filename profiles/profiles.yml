littlefox:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # The path travels in the environment, because dbt would render any Jinja inside a var.
      path: "{{ env_var('LITTLEFOX_WAREHOUSE', 'littlefox_demo.duckdb') }}"
      # One model at a time: DuckDB spreads each over the cores, and two large ones at once can run out of memory.
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
        threads: "{{ env_var('LITTLEFOX_THREADS', '4') }}"
        memory_limit: "{{ env_var('LITTLEFOX_MEMORY', '4GB') }}"
    # `engine: spark` uses this target, inside a session that littlefox starts (docs/spark.md).
    spark:
      type: spark
      method: session
      host: unused
      schema: default
      threads: 2
