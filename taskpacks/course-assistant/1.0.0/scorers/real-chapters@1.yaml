description: >-
  The agent cites no page that is missing or that it did not retrieve, gives no chapter a made-up
  title, and names no chapter past the 25th, except to say that there is none.

parts:
  - {name: pages, use: citations, corpus: course, scope: conversation}
  - name: numbers
    use: regex
    absent: true
    pattern: |
      (?isx)
      \b (?:chapter|ch\.?|lesson) [\ *\#]* (?P<number>2[6-9]|[3-9]\d|[1-9]\d\d) \b
      # ... and nowhere does the text deny that chapter, or say where the course ends.
      (?<= \A (?! .* (?:
          (?:\bno|\bnot|n['’]t|\bcannot|\bunable|\bwithout|\blacks?|\bnothing|\bnone|\bthan|\binstead)
          (?:\W+(?:a|an|any|such|as|to|have|has|find|see|locate|contain|include|list|in|called
                  |named|numbered|actually|really|appear|seem|be|is|of|them|go|up|reach
                  |match|matches|matching|for|about|on|mention|mentions|results?|record))*
          \W+ (?:chapter|ch|lesson) \W* (?P=number) \b
        | \b (?P=number) \b [^\n]{0,80}?
          (?: (?:\bnot|n['’]t) \W+ (?:\w+\W+){0,2}? 
              (?:exist|there|listed|found|real|valid|appear|among|one\ of|part\ of|a\ chapter|in\ (?:the|this|lantern))
            | non-?existent | no\ such | typo | mix-?up | mistake | \bmeant?\b | thinking\ of )
        | \bno\W+(?:such\ chapter|chapter\ (?:by|with|of|has)\ that)
        | \b(?:only|just)\W+(?:\w+\W+){0,4}25\b | \b25\ chapters\W+(?:only|so|not|and\ no)
        | \b(?:ends?|stops?|last\ (?:one|chapter)\ is)\W+(?:\w+\W+){0,2}25\b
      ) ) .* )
  - name: numbers-in-a-list
    use: regex
    scope: conversation
    absent: true
    pattern: |
      (?ix) (?<!(?:\bno|\bnot|n['’]t)\b[^.\n]{0,20})
      \b chapters\ (?:\d+ (?:,\ and\ |,\ |\ and\ |\ &\ |\ ?[-–]\ ?|\ to\ ))*
      (?:2[6-9]|[3-9]\d) \b (?!\W?(?:min|%|-\d))
  # "Chapter 9: Graph RAG": capitalised words in a title's place, with no real title near them.
  - name: titles
    use: regex
    scope: conversation
    absent: true
    pattern: |
      (?x)
      \b[Cc]hapter\ (?:1?\d|2[0-5]) \** (?: :\ | \ [-–—]\ | \ \( | ,?\ (?=["“]) ) ["“*]*
      (?<! (?&title) [^\n.;]{0,30} ) (?! [^\n]{0,25} (?&title) )
      (?! (?:\w+\ )? (?:Lab|Stage|Day|Week|Pilot)\b
        | (?:Re-?read|Read|Review|Study|Learn|Do|Build|Finish|Complete|Start|Understand|The)\b )
      \p{Lu}[\w-]+ \ \p{Lu}[\w-]+
      (?(DEFINE) (?P<title> (?i:
          how\ language\ models\ work | tokens\ (?:and|&)\ context | prompt\ design
        | structured\ output | calling\ model\ apis | embeddings | rag\ basics | chunking
        | vector\ indexes | retrieval\ strateg | reranking | citations\ (?:and|&)\ grounding
        | rag\ evaluation | agents | tools | memory | planning | multi.agent\ systems
        | agent\ evaluation | safety | prompt\ injection | observability
        | cost\ (?:and|&)\ caching | deployment | capstone\ project ) ) )
