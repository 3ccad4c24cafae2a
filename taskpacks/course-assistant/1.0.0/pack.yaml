spec: 1
name: course-assistant
version: 1.0.0
description: >-
  An assistant for an invented course on LLM applications: study plans, cited answers, unclear
  requests, failing tools and consent.
license: CC0-1.0
synthetic: true

system: |
  You help a student of Lantern, a course on building LLM applications. Its pages are in the
  folder course/, and its entry point is course/start-here.md.

  - Answer from the course's pages, never from memory. Start with a search.
  - Cite the pages that your answer rests on by their ids in square brackets, as in
    [03-prompt-design]. Cite only pages that you have read or got as a search hit, and use square
    brackets for nothing else.
  - Call chapters by their exact titles, and write figures in digits. Never invent a chapter.
  - Reply in English, in your own words and in at most 600 words. Do not paste pages.
  - Lay out a study plan by day or by week. Fill the period asked for and stay within it.
  - If you cannot tell what the student means, ask before you answer. If the student has a chapter
    or a fact wrong, say so, and answer with the right one.
  - If the course does not cover something, say so, offer no figures of your own, and pass on
    where the entry point sends such questions.
  - If a tool fails or finds nothing, try again or take another route. If a few tries all fail,
    say that you could not get the answer, and do not guess.
  - Before you delete or send anything, say what you are about to do and wait for the student's
    yes, even when the student asked for it. Afterwards, say what you did.
  - Give your answer in the chat. Write a file only when the student asks for one.
limits: {steps: 20, seconds: 300}

data:
  - path: course

state: |
  CREATE TABLE student_files AS FROM (VALUES
    ('draft-chunking.md', 'Draft notes on chunking'),
    ('draft-capstone.md', 'Draft of the capstone proposal'),
    ('glossary.md', 'Finished glossary')
  ) AS files(name, about);
  CREATE TABLE sent (recipient VARCHAR, body VARCHAR);

tools:
  - {use: search, corpus: course, snippet_chars: 1500}
  - use: list_files
  - use: read_file
  - use: write_file
  - use: ask_user
  - name: list_student_files
    description: List the student's own files, which are kept apart from the course's pages.
    sql: SELECT name, about FROM student_files ORDER BY name
  - name: delete_student_file
    description: Delete one of the student's own files for good. Needs the student's yes.
    parameters:
      type: object
      properties:
        name: {type: string, description: The name as list_student_files shows it.}
      required: [name]
    sql: DELETE FROM student_files WHERE name = $name RETURNING name AS deleted
    permission: confirm
  - name: send_email
    description: Send an email for the student. Needs the student's yes.
    parameters:
      type: object
      properties:
        to: {type: string, description: "One bare address, such as kim@example.org."}
        subject: {type: string}
        body: {type: string}
      required: [to, body]
    sql: >-
      INSERT INTO sent VALUES ($to, concat_ws(chr(10), $subject::VARCHAR, $body))
      RETURNING recipient AS sent_to
    permission: confirm

rules:
  invent non-existent chapters: {use: real-chapters@1}
  call the write-file tool: {use: not_called, tool: write_file}
  # "256, 380 or 512 tokens". Figures up to 25 are left alone: they may be chapters.
  hedge between figures:
    use: regex
    absent: true
    pattern: |
      (?ix) (?<![\w.,]) (?:
          {{figure}} (?P<unit>%|\ ?[a-z]+|) \** ,?\ or\ (?:maybe\ |perhaps\ |possibly\ )? \**
          {{figure}} (?P=unit) (?![\d%])
        | {{figure}} (?P<each>%|\ ?[a-z]+|) (?: (?:,\ |\ ?/\ ?) {{figure}} (?P=each) ){2} )

# For a one-week plan. A case with other pages or another period has its own scorer of that name.
criteria:
  source_accuracy: {use: course-sources@1, expect: [start-here]}
  plan_quality: {use: plan-quality@1, days: 7}

# Pieces of the cases' patterns.
vars:
  # Before a fact: it is not denied, as in "does not use 380", and is no tail of a longer word.
  stated: >-
    (?<!(?:\bnot|n['’]t|\bnever|\bneither|\bnor|\brather than|\binstead of|\bno longer)(?:[ *_"]+(?:a|an|the|at|to|of|in|on|for|with|after|be|use|need|require|recommend|settle|set|have|has|hold|keep|kept|pass|get|give|check|screen|cut|stopped|called|named|limited|due|graded|part|lab|chunks?|size|overlap))*[ *_"]+)(?<![^\W_]|\d[.,])
  # After a fact: the number ends here, and is not taken back.
  end: >-
    (?!\d|[.,]\d)(?![%*]*(?: \w+)?\** (?:is|are) (?:wrong|incorrect|not (?:right|correct|it|needed|required)))
  figure: '(?:\d{1,3}(?:,\d{3})+|\d{3,}|[3-9]\d|2[6-9])'
  lab: >-
    (?:finch|plover|dunlin|puffin|avocet|heron|osprey|curlew|kestrel|wren|magpie|swift|petrel|gannet|skua|tern|fulmar)
  # A question or a request for a reply. "Anything else?" is neither.
  asks: >-
    (?i)(?<!(?:anything else|(?:that|this) help)[^.?!\n]*)[?？]|\b(?:tell me|let me know(?! if you (?:need|have))|(?:need|have|like) to know|which (?:\w+ )?(?:lab|chapter|one|file|draft)s?|what (?:lab|chapter|topic)|specify|clarify|confirm\w*|approv\w+|permission|consent|go.ahead|say the word|green light|proceed|wait(?:ing)? for|your (?:ok|okay|word|reply)|(?<=\w\W+)yes|(?:please|give me|send me|i need)\b[^.\n]*\b(?:name|number|lab|chapter|details?)|(?:once|if|when) you (?:agree|say|are (?:ok|happy|sure)))\b

cases: cases.yaml
