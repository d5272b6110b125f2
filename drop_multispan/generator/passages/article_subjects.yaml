# What short articles say. A subject has a `name`, an `opening` sentence, and relations to one item or more.
#
# A relation is [sort of item, the items' plural noun, sentences, predicate after "which NOUN", other questions].
# An other question is its first word, a slash, and the rest. A sort is in `items`, or is one that `Names.of` makes.
subjects:
  - name: "The [Last|Silent|Long|Broken|Golden|Hidden|Winter] [Harvest|Signal|Road|Letter|Shore|Orbit|Season]"
    opening: "{it} is a {year} [comedy|drama|adventure|crime|fantasy] [film|television series|miniseries]."
    relations:
      - [person, writers, ["it was written by {items}.", "{items} wrote the [script|screenplay]."], "wrote {it}",
         ["who/wrote [the script of|] {it}"]]
      - [person, actors, ["it [stars|features] {items}.", "the cast [includes|is led by] {items}.", "{items} played the leading parts."],
         "[appear|star] in {it}", ["who/[starred|acted|is] in {it}", "who/[are|were] the [cast|actors|stars] of {it}"]]
      - [person, producers, ["it was produced by {items}.", "{items} [produced it|worked on it as producers]."], "worked on {it} as producers",
         ["who/produced {it}"]]
      - [town, towns, ["[filming|shooting] took place in {items}.", "it was [shot|filmed] [on location|] in {items}."],
         "was {it} filmed in", ["where/was {it} [filmed|shot]", "where/did they film {it}"]]
      - [country, countries, ["it was [released|shown|broadcast] in {items}."], "was {it} released in", ["where/was {it} released"]]
  - name: "[Hold|Carry|Leave|Follow|Call] [Me|Us|It|Them] [Home|Down|Tonight|Slowly|Again]"
    opening: "{it} is a [folk|pop|country|jazz|soul] [song|single|ballad] [from|first heard in] {year}."
    relations:
      - [person, songwriters, ["it was [written|composed] by {items}.", "the words and music are by {items}."], "wrote {it}",
         ["who/[wrote|composed] [the song|] {it}"]]
      - [person, singers, ["it was [recorded|performed|sung] by {items}.", "the vocals are by {items}."], "[sang|recorded] {it}",
         ["who/[sings|sang|recorded|performs] {it}"]]
      - [instrument, instruments, ["the arrangement [uses|calls for] {items}.", "{items} can be heard on the recording."],
         "are [played|used|heard] in {it}", ["what/is played in {it}"]]
      - [country, countries, ["it [topped the charts|reached number one] in {items}."], "did {it} top the charts in",
         ["where/did {it} reach number one"]]
  - name: "{company}"
    opening: "{it} is a [family|listed|private|regional] [company|manufacturer|business] that dates from {year}."
    relations:
      - [person, people, ["it was [founded|started|set up] by {items}.", "{items} [founded|established] the firm."], "founded {it}",
         ["who/[founded|started] {it}", "who/[are|were] the founders of {it}"]]
      - [product, products, ["it [makes|sells|produces] {items}.", "its [range|output] [includes|consists of] {items}."],
         "does {it} [make|sell]", ["what/does {it} [make|sell|produce]"]]
      - [country, countries, ["it has [offices|branches|subsidiaries] in {items}.", "the firm operates in {items}."],
         "does {it} operate in", ["where/does {it} operate"]]
      - [company, companies, ["it competes [mainly|] with {items}.", "its rivals include {items}."], "compete with {it}",
         ["who/are the [competitors|rivals] of {it}"]]
      - [benefit, benefits, ["[employees|staff] [receive|are entitled to] {items}.", "it offers its staff {items}."],
         "does {it} offer its staff", ["what/do employees of {it} [get|receive]"]]
  - name: "{person}"
    opening: "{it} (born {year}) is a [well-known|retired|prize-winning|] [scientist|diplomat|novelist|architect|teacher]."
    relations:
      - [field, subjects, ["{it} [studied|took degrees in] {items}.", "at university, {it} read {items}."], "did {it} study",
         ["what/did {it} study"]]
      - [language, languages, ["{it} [speaks|is fluent in] {items}."], "does {it} speak", ["what/does {it} speak"]]
      - [town, cities, ["{it} has [lived|made a home] in {items}."], "has {it} lived in", ["where/has {it} lived"]]
      - [given name, children, ["{it} is the parent of {items}.", "{it} married young and raised {items}."], "does {it} have",
         ["who/are the children of {it}", "what/are the names of {it}'s children"]]
      - [company, companies, ["{it} has [worked for|been employed by] {items}."], "has {it} worked for", ["who/[employed|hired] {it}"]]
  - name: "{country}"
    opening: "{it} is a [small|mountainous|coastal|landlocked] [country|republic|province], whose present borders date from {year}."
    relations:
      - [country, countries, ["it [borders|is bordered by|shares a frontier with] {items}."], "border {it}",
         ["what/borders {it}", "what/are the neighbours of {it}"]]
      - [language, languages, ["its people speak {items}.", "{items} may be used in its courts and schools."], "are [spoken|used] in {it}",
         ["what/do people speak in {it}"]]
      - [crop, crops, ["its [farmers|farms] grow {items}.", "the [valleys|plains] are planted with {items}."], "are grown in {it}",
         ["what/[is grown|do farmers grow] in {it}"]]
      - [material, materials, ["it exports {items}.", "its exports [include|consist of] {items}."], "does {it} export",
         ["what/does {it} export", "what/are the [main|] exports of {it}"]]
      - [animal, animals, ["its forests are home to {items}.", "wildlife includes {items}."], "live in {it}",
         ["what/wildlife is found in {it}"]]
  - name: "{town} [fever|syndrome|disease]"
    opening: "{it} is a [rare|common|seasonal|mild] [illness|condition|infection], first described in {year}."
    relations:
      - [symptom, symptoms, ["symptoms [include|may include] {items}.", "patients [usually|often|] [report|suffer from] {items}."],
         "does {it} cause", ["what/are the [symptoms|signs] of {it}"]]
      - [treatment, treatments, ["it is treated with {items}.", "doctors [recommend|prescribe] {items}."], "are used for {it}",
         ["how/is {it} treated", "what/is the treatment for {it}"]]
      - [animal, animals, ["it is [carried|spread|transmitted] by {items}."], "[carry|spread] {it}", ["what/[spreads|carries] {it}"]]
      - [country, countries, ["cases have been [reported|found] in {items}.", "it occurs [mostly|] in {items}."], "have had cases of {it}",
         ["where/[does {it} occur|is {it} found]"]]
  - name: "the {town} [One|Pro|Mini|Max|Go]"
    opening: "{it} is a [portable|compact|low-cost|professional] [camera|speaker|scanner|printer|tablet], launched in {year}."
    relations:
      - [colour, colours, ["it [comes|is sold|is available] in {items}."], "does {it} come in", ["what/are the colours of {it}"]]
      - [accessory, accessories, ["the box contains {items}.", "it ships with {items}."], "come with {it}",
         ["what/[comes with|is in the box of|is included with] {it}"]]
      - [material, materials, ["the [case|body] is made [of|from] {items}."], "is {it} made of", ["what/is {it} made [of|from]"]]
      - [damage, kinds of damage, ["the warranty does not cover {items}.", "no claim can be made for {items}."],
         "are not covered by the warranty", ["what/[is excluded from the warranty|does the warranty not cover]"]]
      - [language, languages, ["its menus [are in|support] {items}."], "does {it} support", ["what/are the languages of {it}"]]
  - name: "the {town} [Institute|Academy|Foundation|Council|Society]"
    opening: "{it} is a [public|charitable|national|private] body that has existed since {year}."
    relations:
      - [duty, duties, ["its [task|role|purpose] is to {items}.", "it was created to {items}."], "does {it} have",
         ["what/are the [functions|aims|roles|responsibilities] of {it}", "what/does {it} do"]]
      - [paper, documents, ["applicants must [provide|submit|bring] {items}.", "an application requires {items}."], "must applicants provide",
         ["what/[is needed to apply|do you need to apply] to {it}"]]
      - [person, people, ["it is [led|governed|run] by {items}.", "its board consists of {items}."], "[lead|run] {it}",
         ["who/[runs|leads|is in charge of] {it}"]]
      - [field, subjects, ["it [offers courses|gives classes] in {items}.", "it teaches {items}."], "are taught at {it}",
         ["what/[does {it} teach|can you study at {it}]"]]
      - [year, years, ["it won the national award in {items}.", "it received the national award in {items}."],
         "did {it} win the national award in", ["when/did {it} win the national award"]]
  - name: "{town} [stew|pie|soup|bread|salad]"
    opening: "{it} is a [traditional|popular|festive|simple] dish, first recorded in {year}."
    relations:
      - [crop, ingredients, ["it is [made|prepared] [from|with] {items}.", "the recipe calls for {items}."], "go into {it}",
         ["what/is {it} made [of|from]", "what/are the [main|] ingredients of {it}"]]
      - [spice, spices, ["it is [seasoned|flavoured] with {items}.", "cooks add {items} for flavour."], "flavour {it}",
         ["what/is {it} [seasoned|flavoured] with"]]
      - [country, countries, ["it is [eaten|popular] in {items}."], "is {it} eaten in", ["where/is {it} [eaten|popular]"]]

items:
  instrument: piano; cello; banjo; steel guitar; drums; flute; trumpet; double bass; harmonica; organ; violin; accordion
  product: garden tools; bicycles; office chairs; paint; kitchen knives; solar panels; work boots; water pumps; tents; door locks;
    frozen meals; glassware; hearing aids; ropes
  benefit: health insurance; paid leave; a pension; free meals; a travel allowance; childcare; share options; language lessons;
    an annual bonus
  field: law; chemistry; medieval history; economics; civil engineering; music; philosophy; marine biology; statistics; nursing;
    computer science; drawing
  crop: barley; rice; olives; sweet potatoes; lentils; maize; onions; cabbage; tomatoes; black beans; carrots; buckwheat; leeks
  material: copper; timber; stainless steel; glass; rubber; aluminium; leather; carbon fibre; tin; cork; recycled plastic; wool
  animal: deer; wild boar; foxes; fruit bats; otters; brown bears; mice; hares; pigeons; mountain goats; beetles; squirrels
  symptom: headache; a dry cough; joint pain; nausea; dizziness; loss of appetite; a rash; fatigue; shortness of breath; chills;
    blurred vision
  treatment: rest; antibiotics; warm fluids; physiotherapy; painkillers; a low-salt diet; steroid cream; cold compresses
  colour: black; white; navy blue; silver; red; olive green; yellow; pale grey; orange
  accessory: a charger; a carrying case; two batteries; a wrist strap; a manual; a memory card; a cleaning cloth; a wall mount
  damage: water damage; scratches; normal wear; theft; unauthorised repairs; cracked screens; power surges; loss in transit
  duty: set standards; fund research; advise the government; train teachers; publish statistics; settle disputes; inspect schools;
    protect old buildings; promote trade; keep a public register
  paper: a passport; proof of address; two references; a birth certificate; a recent photograph; a bank statement; a cover letter;
    school reports
  spice: pepper; cumin; bay leaves; ginger; smoked paprika; nutmeg; thyme; mustard seed; cloves; dill
