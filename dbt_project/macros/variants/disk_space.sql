{#- Stop before any noise is drawn if the variants exceed LITTLEFOX_FREE_BYTES, which `littlefox build` sets. -#}
{% macro check_disk_space() %}
    {% set members = ref('littlefox', 'int_members') %}
    {% set member_words = ref('littlefox', 'int_member_words') %}
    {% set blocks = ref('littlefox', 'code_blocks') %}
    {% set free_bytes = env_var('LITTLEFOX_FREE_BYTES', '0') | int if execute else 0 %}
    {% if free_bytes %}
        {% set variant_count = littlefox.get_parameter('mechanisms') | length * littlefox.get_parameter('rates') | length
            * littlefox.get_parameter('replicates') | int %}
        {% set replicate_count = littlefox.get_finding_replicate_count() %}
        {#- A variant can fill every word of every member. A finding replicate is about as sparse as the recorded data. -#}
        {% set row_count = variant_count * littlefox.count_rows(members) * littlefox.get_word_count()
            + replicate_count * littlefox.count_rows(member_words)
            + (variant_count + replicate_count) * littlefox.count_rows(blocks) * 3 %}
        {#- A row takes about 15 bytes in its table, and 45 more in temporary files while it is grouped and sorted. -#}
        {% set required_bytes = row_count * 60 %}
        {% if required_bytes > free_bytes %}
            {% do littlefox.raise_error(
                '%d variants need about %.1f GB of disk, and %.1f GB is free; ask for fewer replicates or rates'
                | format(variant_count + replicate_count, required_bytes / 1e9, free_bytes / 1e9)
            ) %}
        {% endif %}
    {% endif %}
{% endmacro %}

{% macro count_rows(relation) %}{{ return(run_query('select count(*) from ' ~ relation)[0][0] | int) }}{% endmacro %}
