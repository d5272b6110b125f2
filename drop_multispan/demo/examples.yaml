# The examples of the card and the demo, by the head that each is meant for. A model shows those of its own heads.
# They were written for this project, so that no user's passage is ever published.
passage_span:
  title: A span of the passage
  question: Who caught the longest touchdown pass?
  context: &game >-
    The Bears opened the scoring with a 32-yard field goal by Marco Ortiz. The Lions answered when Dale Whitfield
    caught a 14-yard touchdown pass. In the third quarter, Owen Baptiste caught a 47-yard touchdown pass for the Bears.
    Nils Lindqvist kicked a 45-yard field goal for the Lions, and Sam Okafor won the game with a 28-yard field goal.
  expected: Owen Baptiste
multi_span:
  title: Several spans
  question: Which players kicked field goals?
  context: *game
  expected: Marco Ortiz, Nils Lindqvist, Sam Okafor
count:
  title: A count
  question: How many field goals were kicked?
  context: *game
  expected: "3"
arithmetic:
  title: A calculation
  question: How many more households were there than families?
  context: &census >-
    As of the census of 2010, there were 5,820 people, 2,310 households, and 1,475 families living in the town.
    Of the residents, 31.5% were of German, 18.2% of Irish and 9.4% of Polish ancestry.
  expected: "835"
question_span:
  title: A choice from the question
  question: "Which group is larger: Polish or Irish?"
  context: *census
  expected: Irish
operation:
  title: Another operation
  question: What was the average length of the touchdown passes, in yards?
  context: *game
  expected: "30.5"
date:
  title: A date
  question: When did the garrison surrender?
  context: >-
    The siege of Varnholm began on 12 March 1642. The garrison surrendered on 3 June of that year, and a treaty
    followed in 1644.
  expected: 3 June 1642
no_answer:
  title: No answer
  question: Who is the mayor of the town?
  context: *census
  expected: ""
yes_no:
  title: Yes or no
  question: Were there more families than households?
  context: *census
  expected: "no"
statement:
  title: Yes or no, from the text
  question: Can I bring my dog?
  context: The cottage sleeps four and has a wood stove. Pets are not allowed. Guests may park in the lane.
  expected: "no"
query:
  title: A query
  question: What is the total weight of the parcels sent to Leeds?
  context: |
    | Parcel | Town | Weight |
    | --- | --- | --- |
    | A1 | Leeds | 12 |
    | A2 | York | 7 |
    | A3 | Leeds | 9 |
    | A4 | Hull | 15 |
    | A5 | Leeds | 4 |
  expected: "25"
# For a model with `table_features`, which is no head.
table_features:
  title: A table
  question: What was the percentage change in repairs revenue from 2023 to 2024?
  context: Revenue of the boatyard, by line of business (in thousands of euros).
  table:
    - ["", "2024", "2023"]
    - [New boats, "4,180", "3,950"]
    - [Repairs, "1,020", "1,200"]
    - [Moorings, "640", "610"]
  expected: "-15 percent"
