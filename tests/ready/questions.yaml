# Invented for this test, and never trained on. Each question has its kind, and its right answer.
- context: >-
    The Halvorn Museum of Clocks was founded in 1931 by the watchmaker Edda Quist. It moved to its present home, a former
    grain store on Canal Street, after a flood ruined the first building. Its best-known exhibit is a water clock from
    Alexandria. The museum runs workshops in Oslo, Ghent and Porto.
  questions:
    - [span, "Who founded the museum?", [Edda Quist]]
    - [span, "What is the museum's best-known exhibit?", [a water clock from Alexandria]]
    - [span, "When was the museum founded?", ["1931"]]
    - [span, "On which street is the museum?", [Canal Street]]
    - [list, "In which cities does the museum run workshops?", [Oslo, Ghent, Porto]]
    - [count, "In how many cities does the museum run workshops?", ["3"]]
    - [no answer, "How much does a ticket cost?", []]
    - [no answer, "Who designed the museum's garden?", []]
- context: >-
    The orchard planted 340 apple trees, 125 pear trees and 60 plum trees last spring. Its owners, Tomas Weller and
    Priya Nair, sell the fruit at a market in Dunmore. A crate holds 18 kilograms, and they sold 45 crates on Saturday.
  questions:
    - [span, "Where is the fruit sold?", [a market in Dunmore]]
    - [list, "Who are the owners of the orchard?", [Tomas Weller, Priya Nair]]
    - [list, "Which kinds of trees were planted?", [apple, pear, plum]]
    - [calculation, "How many more apple trees than pear trees were planted?", ["215"]]
    - [calculation, "How many pear and plum trees were planted in total?", ["185"]]
    - [calculation, "How many kilograms were sold on Saturday in all?", ["810"]]
    - [choice, "Were more pear trees or plum trees planted?", [pear trees]]
    - [yes or no, "Were more plum trees planted than apple trees?", ["no"]]
    - [no answer, "Who is the mayor of Dunmore?", []]
- context: >-
    The expedition left Port Ansel on 4 March 1871 and reached the glacier on 29 March. Its doctor fell ill in the
    summer. The party returned on 4 November 1871, and its report was printed in 1874.
  questions:
    - [date, "When did the expedition reach the glacier?", [29 March 1871]]
    - [date, "How many days after leaving Port Ansel did the expedition reach the glacier?", ["25"]]
    - [date, "How many months passed between the departure from Port Ansel and the party's return?", ["8"]]
    - [calculation, "How many years after the expedition was its report printed?", ["3"]]
    - [choice, "Which happened first, the party returned or the report was printed?", [the party returned]]
    - [no answer, "What was the name of the expedition's ship?", []]
- context: >-
    Ravi Menon kicked field goals of 31 and 44 yards in the first half. After the break, Cole Draper ran 12 yards for a
    touchdown, and Menon added a 27-yard field goal. Jonah Pike caught a 58-yard touchdown pass in the last minute.
  questions:
    - [count, "How many field goals did Menon kick?", ["3"]]
    - [count, "How many touchdowns were scored?", ["2"]]
    - [list, "Which players scored touchdowns?", [Cole Draper, Jonah Pike]]
    - [calculation, "How many yards longer was the longest field goal than the shortest?", ["17"]]
    - [choice, "Who scored the longer touchdown, Draper or Pike?", [Pike]]
- context: Costs of the ferry company (in thousands of dollars).
  table:
    - ["", "2022", "2021", "2020"]
    - [Fuel, "1,840", "1,600", "1,210"]
    - [Wages, "2,300", "2,500", "2,420"]
    - [Harbour fees, "310", "290", "305"]
  questions:
    - [table, "What were the harbour fees in 2021?", ["290"]]
    - [table, "What was the change in wages from 2021 to 2022?", ["-200"]]
    - [table, "What was the percentage change in fuel from 2021 to 2022?", ["15"]]
    - [table, "What was the average cost of fuel in 2021 and 2022?", ["1720"]]
    - [table, "In which year were wages highest?", ["2021"]]
    - [table, "What was the total of fuel and harbour fees in 2020?", ["1515"]]
    - [count, "In how many years did fuel exceed $1,500 thousand?", ["2"]]
    - [yes or no, "Did wages rise from 2021 to 2022?", ["no"]]
    - [yes or no, "Were harbour fees higher in 2022 than in 2021?", ["yes"]]
- context: Sales grew from $40 million in 2022 to $52 million in 2023, mainly because of a new contract in Chile.
  questions:
    - [span, "Why did sales grow?", [a new contract in Chile]]
    - [calculation, "By what percentage did sales grow?", ["30"]]
    - [yes or no, "Did sales increase in 2023?", ["yes"]]
- context: >-
    Members may borrow up to six books at a time. Loans last three weeks and can be renewed twice, unless another member
    has reserved the book. Reference works cannot be taken home. Late returns cost 20 cents a day. The library is closed
    on Sundays and Mondays. To join, bring a photo ID and a proof of address.
  questions:
    - [statement, "Can I take a reference work home?", ["no"]]
    - [statement, "Can a loan be renewed?", ["yes"]]
    - [statement, "Is the library open on Sundays?", ["no"]]
    - [statement, "Is there a charge for returning a book late?", ["yes"]]
    - [list, "What do I need to bring to join?", [a photo ID, a proof of address]]
    - [no answer, "How much does membership cost?", []]
- context: ""
  table:
    - [Ticket, Team, Priority, Hours]
    - [T-101, Network, High, "6"]
    - [T-102, Desktop, Low, "1"]
    - [T-103, Network, Low, "3"]
    - [T-104, Storage, High, "9"]
    - [T-105, Desktop, High, "2"]
    - [T-106, Network, High, "4"]
  questions:
    - [query, "How many tickets have high priority?", ["4"]]
    - [query, "What is the total of hours for the Network team?", ["13"]]
    - [query, "Which ticket took the most hours?", [T-104]]
    - [query, "Which tickets belong to the Desktop team?", [T-102, T-105]]
    - [query, "What is the average of hours for low priority tickets?", ["2"]]
