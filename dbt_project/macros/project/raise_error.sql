{#- Stop the build with a message for the user. The command line prints what follows the prefix. -#}
{% macro raise_error(message) %}
    {% do exceptions.raise_compiler_error('littlefox: ' ~ message) %}
{% endmacro %}
