table: marts.icu_tasks
expectations:
  - id: tasks_have_both_classes
    description: Each task has {{ threshold | int }} training stays of each class, and both classes to test on.
    category: completeness
    threshold: 5
    person_level: false
    query: |
      with labels as (select distinct stay_id, task, label from marts.icu_examples),
      counts as (
          select
              task,
              count(case when split = 'train' and label = 1 then 1 end) as train_positive,
              count(case when split = 'train' and label = 0 then 1 end) as train_negative,
              count(case when (split = 'test' or folds > 0) and label = 1 then 1 end) as test_positive,
              count(case when (split = 'test' or folds > 0) and label = 0 then 1 end) as test_negative
          from labels
          inner join marts.icu_stays using (stay_id)
          cross join marts.icu_design
          where task in (select task from marts.icu_tasks where {{ task_is_studied }})
          group by task
      )
      select * from counts
      where least(train_positive, train_negative) < {{ threshold }} or least(test_positive, test_negative) = 0
    detail: |
      select concat(
          case
              when train_positive + train_negative + test_positive + test_negative > {{ small_count }} then task
              else 'a task with few labels'
          end,
          ' has ',
          case
              when train_positive = 0 then 'no positive training stay'
              when train_negative = 0 then 'no negative training stay'
              when test_positive = 0 then 'no positive test stay'
              when test_negative = 0 then 'no negative test stay'
              else 'too few training stays of one class'
          end,
          ' (`tasks` chooses the tasks to study)'
      )
      from offending
      order by task
