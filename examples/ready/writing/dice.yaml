# What the dice choose from. A mapping gives each face its weight.
genres:
  - work email
  - email thread with quoted replies
  - personal email or letter
  - meeting minutes
  - chat log of a team
  - contract clauses
  - terms of service or privacy policy
  - tenancy or employment agreement
  - user manual
  - technical documentation or README
  - release notes
  - invoice, as its PDF converts to text
  - receipt or order confirmation
  - filled-in form, as its PDF converts to text
  - purchase order or quotation, as its PDF converts to text
  - bullet list of notes or slides
  - local news story
  - business news story
  - sports report
  - product review
  - restaurant or hotel review
  - forum post with replies
  - blog post
  - abstract or results of a paper
  - encyclopedia article on a person or a work
  - encyclopedia article on a place, a species or a technique
  - encyclopedia article on a film, series, band or game
  - history article
  - management discussion in an annual report
  - company policy or handbook
  - job advertisement or CV
  - support ticket
  - travel itinerary or booking
  - clinical note or patient leaflet
  - short story
  - financial statement, a small table with text
  - note to the accounts, a small table with text
  - price list or timetable, a small table with text
  - survey or statistics, a small table with text
  - project report, a small table with text
set_aside_genres:
  - insurance policy or claim letter
  - recipe or craft instructions
  - court judgment or planning decision
  - school or club newsletter
  - incident or inspection report
  - interview transcript
  - utility bill or bank statement, as its PDF converts to text
  - grant or charity report, a small table with text
validation_genres:  # for choosing settings and fitting scores; never trained on
  - obituary or wedding notice
  - auction or property listing
  - warranty or licence agreement
  - public notice or regulation
  - museum label or guidebook page
  - syllabus or exam rules
  - speech or podcast transcript
  - bug report with comments
  - payslip or delivery note, as its PDF converts to text
  - science magazine article
  - budget or league table, a small table with text
  - product comparison, a small table with text
subjects: [
  farming, shipping, software, music, medicine, schools, railways, banking, fashion, mining, football, cricket,
  basketball, astronomy, gardening, cars, bicycles, construction, energy, water, publishing, film, television, pets,
  wildlife, local government, elections, museums, aviation, telecoms, supermarkets, coffee, furniture, chemistry,
  genetics, weather, tourism, video games, photography, law, tax, pensions, housing, recycling, robotics, religion,
  languages, theatre, fishing, forestry, dentistry, pharmacies, logistics, advertising, security, childcare, fitness,
  textiles, ceramics, archaeology, semiconductors, brewing, baking, libraries, geology, military history, charities,
]
places: {United States: 8, Britain: 5, India: 2, Canada: 1, Australia: 1, Germany: 1, France: 1, Nigeria: 1, Brazil: 1,
         Japan: 1, Mexico: 1, Poland: 1, Kenya: 1, Singapore: 1, Sweden: 1, Turkey: 1, Italy: 1, Ireland: 1}
words: {60: 2, 90: 4, 120: 4, 160: 4, 220: 3, 300: 1.5, 380: 1}
untidiness:
  clean: 5
  a few typos and loose punctuation: 2
  lines broken in mid-sentence: 2
  a stray header, footer or page number: 2
  abbreviations and jargon: 2
  starts or ends in mid-sentence: 1
  run-on sentences with asides: 2
  headings in capitals and odd spacing: 1
typing:
  a full sentence: 6
  lower case with no question mark: 3
  a few keywords: 1
  an order such as "list..." or "give me...": 1
wording: {the text's own words: 2, synonyms of the text's words: 3}
questions_a_passage: 12
kinds: {span: 22, list: 21, lookalike: 2, count: 9, calc: 8, printed: 2, date: 3, duration: 1.5, choice: 2,
        statement: 14, compare: 1.5, miss: 13, beyond: 1}
kinds_with_a_table: {span: 20, list: 12, count: 7, calc: 24, printed: 5, choice: 4, statement: 5, compare: 6, miss: 16,
                     beyond: 1}
list_lengths: {2: 30, 3: 24, 4: 19, 5: 12, 6: 7, 7: 4, 8: 2, 9: 2}
counts: {1: 9, 2: 18, 3: 17, 4: 17, 5: 13, 6: 10, 7: 7, 8: 4, 9: 3, 11: 2}
list_places: {in one place: 4, in one place beside things that do not qualify: 2, scattered: 4}
list_plurals: {plural in the question: 3, no plural in the question: 2}
spans: {a name: 5, a short phrase: 5, a figure or code: 3, a reason or method of up to 20 words: 2,
        a plural question with one answer: 1, "the question names the owner, whom the text never does": 1.5}
calculations: {sum of two: 2, difference: 4, sum of three or more: 3, average: 2, percent change: 3, share or margin: 3,
               ratio or rate: 1.5, product: 2, percent of an amount: 1, mixed scales: 2}
misses: {another person or thing: 4, another year or date: 3, another attribute: 4, the relation reversed: 1,
         a list that is not given: 1.5, a count or calculation with a part missing: 2, yes or no but not stated: 3}

# Passages whose names start with "filing" are excerpts that name no company, though their questions do.
filing_genres:
  - income statement, a table with text that names no company
  - balance sheet, a table with text that names no company
  - cash flow statement, a table with text that names no company
  - segment or regional results, a table with text that names no company
  - note on debt, leases or tax, a table with text that names no company
  - operating statistics, a table with text that names no company
  - management discussion that says only "we" and "the Company", with a small table
owners: {the question names the company: 3, the question names no company: 2}

# Passages whose names start with "reference" are asked what people type into a search box.
reference_genres:
  - encyclopedia article on a film, a series or its cast
  - encyclopedia article on a song, an album or a band
  - encyclopedia article on a sports team, a season or a record
  - encyclopedia article on a war, a treaty or a movement
  - encyclopedia article on a law, an office or an institution
  - encyclopedia article on a river, a region or a route
  - encyclopedia article on an organ, a disease or a molecule
  - encyclopedia article on a technology or a standard
  - encyclopedia article on a dish, a custom or a myth
  - plot summary of a novel, a game or an episode
kinds_for_reference: {span: 26, list: 36, lookalike: 2, count: 5, date: 3, statement: 18, miss: 10}
searching: {lower case with no question mark: 5, a few keywords: 1, a full sentence: 1}

# Questions on a whole sheet.
questions_a_sheet: 19
queries: {look-up of one cell: 12, list of a column's cells: 9, two columns: 2, count of rows: 15, sum: 7, mean: 7,
          median: 2, minimum or maximum value: 6, distinct count: 4, distinct values: 2, share of rows: 3,
          the row with the most or least: 9, the top few rows: 4, the commonest or rarest value: 4,
          the group with the largest or smallest aggregate: 5, an aggregate for each group: 4,
          whether rows exist: 4, an aggregate or a cell compared with a number: 3, no one query answers: 10}
conditions: {0: 30, 1: 42, 2: 21, 3: 7}
condition_kinds: {equal: 50, not equal: 5, greater: 11, less: 9, at least or at most: 7, between: 5, contains: 5,
                  empty or filled: 3, a date's year or month: 5}
column_wording: {the header's words: 2, synonyms or plain words for the headers: 3}
sheet_subjects: [orders, staff, stock, expenses, sensor readings, survey replies, tickets, match results, bookings,
                 deliveries, grades, donations, listings, trials, inspections, loans, campaigns, repairs]
