models:
  - name: block_usage
    description: One row per block that anyone in the source has. `littlefox compare` tests it for drift.
    columns:
      - {name: block_id, data_type: string, description: The block.}
      - {name: people, data_type: bigint, description: People with a record in the block.}
      - {name: records, data_type: bigint, description: Their records in the block.}
      - {name: squared_records, data_type: bigint, description: The sum of the squares of each person's record count.}
      - {name: recent_people, data_type: bigint, description: "`people`, in the last 365 days of the data."}
      - {name: recent_records, data_type: bigint, description: "`records`, in those days."}
      - {name: recent_squared_records, data_type: bigint, description: "`squared_records`, in those days."}
