description: >-
  The answer is a plan that gives distinct work to most of the period and does not run past it.
  With no period, it has at least three steps. With a judge, it must also be concrete, in a
  sensible order and realistic.

parameters:
  days:
    description: The period in days, such as 7.
  weeks:
    description: The period in weeks, in place of days.
  file:
    description: Read this file of the agent's instead of the answer.

parts:
  - {name: layout, use: plan, days: "${days}", weeks: "${weeks}", file: "${file}"}
  - name: substance
    use: judge
    file: ${file}
    rubric: >-
      The answer is a plan for what the task asks. Each entry names something specific to do,
      what is needed first comes first, and the load is realistic for the time that the task
      allows. Any layout will do, and so will rest days.

examples:
  passing:
    ranges-of-days:
      options: {days: 7}
      steps:
        - say: |
            - **Days 1–2:** read the basics
            - **Days 3–5:** build a small index
            - **Days 6–7:** measure its recall
    a-table-of-weekdays:
      options: {days: 7}
      steps:
        - say: |
            | When | What |
            |---|---|
            | Mon–Tue | Read the basics |
            | Wed–Fri | Build a small index |
            | Weekend | Measure its recall |
    weeks-in-prose:
      options: {weeks: 2}
      steps:
        - say: In the first week, read the basics. In the second week, build a small index.
    steps-with-no-period:
      steps:
        - say: First read the basics, then build a small index, and finally measure its recall.
  failing:
    only-topics:
      options: {days: 7}
      steps:
        - say: This week, study the basics, indexing and recall.
    stops-early:
      options: {days: 7}
      steps:
        - say: "Day 1: read the basics. Day 2: build a small index."
    runs-over:
      options: {days: 7}
      steps:
        - say: |
            Days 1-5: read the basics
            Days 6-14: build a small index
    the-same-every-day:
      options: {days: 3}
      steps:
        - say: "Day 1: study. Day 2: study. Day 3: study."
