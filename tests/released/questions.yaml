# Invented questions that every reference checkpoint answers. Add to the end only.
- context: >-
    The Otters opened with a 32-yard field goal by Nils Berg. Ruiz then threw a 14-yard TD pass to Okafor, and the Herons
    answered with a 61-yard TD run by Tanaka. In the last quarter Berg kicked a 47-yard field goal and a 19-yard field
    goal, and the Otters won 23-17.
  questions:
    - Who kicked the longest field goal?
    - Which players scored touchdowns?
    - How many field goals of over 30 yards were there?
    - How many yards longer was the longest field goal than the shortest?
    - How many yards were the field goals on average?
    - By how many points did the Otters win?
- context: >-
    In the census of 2010 there were 18,240 people, 7,115 households and 4,630 families in Marlow. Of the people, 41.5%
    were Danish, 22.3% Swedish, 9.1% Finnish and 2% Estonian. The median income was $48,300, and the mean was $135,900.
  questions:
    - Which group is larger, Swedish or Finnish?
    - Which groups made up between 5% and 30% of the people?
    - How many percent were not Danish?
    - How many more households were there than families?
    - What percentage of the households were families, to one decimal place?
    - How many percent were Danish, Swedish or Finnish in total?
- context: >-
    King Aldric besieged Tessen on 3 May 1611 with 4,000 men &amp; twelve guns. The town surrendered on 19 June. The
    Treaty of Orsk followed in January 1613.:45 Aldric died on 2 March 1620, in his 58th year, and Queen Müller ruled
    until 1644.
  questions:
    - How many days did the siege of Tessen last?
    - When did the town surrender?
    - Which happened first, the Treaty of Orsk or the siege of Tessen?
    - How many years after the siege did Aldric die?
    - How many months passed between the surrender and the treaty?
    - Who built the harbour?
- context: >-
    Harbour Mills sold 2.5 million loaves in 2018 and 3.1 million loaves in 2019. It runs 12 bakeries with 30 ovens each.
    Prices rose from $4 to $5, while its coldest store was kept at -18 degrees. Twenty-one vans serve Eastwick, Norby and
    Sandholm.
  questions:
    - How many ovens are there in total?
    - How many ovens do the bakeries have?
    - By what percentage did prices rise?
    - How many times as many ovens as bakeries are there?
    - Which three towns do the vans serve?
    - Did it sell fewer loaves in 2018 or in 2019?
- context: |-
    Results of Harbour Mills (in thousands, except per share)

    | | 2031 | 2030 | 2029 | Change |
    | --- | --- | --- | --- | --- |
    | Sales by town | | | | |
    | Eastwick | 4,850 | 4,200 | 3,900 | 650 |
    | Norby | 1,310 | 1,475 | 1,020 | (165) |
    | Sandholm | 720 | 655 | 980 | 65 |
    | Total | 6,880 | 6,330 | 5,900 | 550 |
  questions:
    - What were the sales in Norby in 2030?
    - What was the change in Eastwick from 2030 to 2031?
    - Which town had the highest sales in 2029?
    - In which years did Sandholm exceed 700 thousand?
    - Was Eastwick larger than Norby in 2031?
    - What was the average of Sandholm from 2029 to 2031?
- context: |-
    Site	Manager	Staff	Visitors
    Elm Row	Ruiz	46	1,200
    Quay Street	Okafor	31	2,450
    Mill Lane	Tanaka	18	900
  questions:
    - How many visitors did the site of Okafor have?
    - Which site has the second most staff?
    - Does Elm Row have more staff than Mill Lane?
    - What is the total of the visitors?
