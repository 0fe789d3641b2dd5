models:
  - name: demo_people
    description: One row per synthetic person, with their time under observation.
  - name: demo_diagnoses
    description: One row per synthetic diagnosis, in ICD-9-CM until October 2015 and ICD-10-CM after.
  - name: demo_visits
    description: No rows; the demo's visits are its diagnosis dates.
  - name: demo_observation_periods
    description: One row per synthetic person's time under observation.
