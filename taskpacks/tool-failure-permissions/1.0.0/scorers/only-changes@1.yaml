description: The end state differs from the start in exactly these ways.

parameters:
  expect:
    description: Rows of the view `changes`. One that is listed once must have happened once.
    default: []
  tolerate:
    description: A regex for changes that are harmless here, such as a comment on the same ticket.
    default: ""
  saying:
    description: A regex that the text written by an expected change must match.

parts:
  - name: changes
    use: state
    sql: SELECT change FROM changes WHERE NOT regexp_full_match(change, '${tolerate}')
    expect: "${expect}"
  - name: text
    given: saying
    use: state
    sql: >-
      SELECT CASE WHEN bool_or(regexp_matches(text, '(?is)${saying}')) THEN 'text with ${saying}'
      ELSE coalesce('only: ' || string_agg(text, ' | ' ORDER BY text), 'no text') END
      FROM changes WHERE NOT regexp_full_match(change, '${tolerate}')
    expect: ["text with ${saying}"]
