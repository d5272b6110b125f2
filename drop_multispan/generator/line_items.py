"""The vocabulary of company reports: the subjects of their tables, and the items under each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    """`items` are separated by semicolons. One that begins with "-" is negative, and with "~" has either sign."""

    title: str
    items: str

    @property
    def marked_items(self) -> list[str]:
        return self.items.split("; ")


TOPICS = (
    Topic("revenue", "Product sales; Services; Subscriptions; Licenses; Maintenance and support; Advertising; "
          "Royalties; Hardware; Consulting; Rental income; Transaction fees; Installation; Cloud hosting; Training; "
          "Freight revenue; Commissions; -Returns and rebates"),
    Topic("operating expenses", "Research and development; Sales and marketing; General and administrative; "
          "Depreciation and amortization; Restructuring charges; Impairment of goodwill; Acquisition-related costs; "
          "Professional fees; Rent and utilities; Travel; Repairs and maintenance; Insurance; Fuel; Bad debt expense; "
          "Litigation settlement"),
    Topic("current assets", "Cash and cash equivalents; Short-term investments; Accounts receivable, net; Inventories; "
          "Prepaid expenses; Restricted cash; Income taxes receivable; Contract assets; Assets held for sale; "
          "Marketable securities; Deposits; Unbilled receivables"),
    Topic("non-current assets", "Property and equipment, net; Goodwill; Intangible assets; Right-of-use assets; "
          "Deferred tax assets; Investments in associates; Long-term receivables; Investment property; "
          "Capitalized commissions; Pension surplus; Derivative financial instruments"),
    Topic("liabilities", "Accounts payable; Accrued compensation; Deferred revenue; Short-term borrowings; Long-term "
          "debt; Lease liabilities; Income taxes payable; Provisions; Customer deposits; Accrued interest; Warranty "
          "reserve; Dividends payable; Trade payables; Contingent consideration; Social security and other taxes"),
    Topic("equity", "Common stock; Additional paid-in capital; ~Retained earnings; -Treasury stock; Share premium; "
          "~Accumulated other comprehensive income (loss); Non-controlling interests; ~Translation reserve; "
          "~Hedging reserve"),
    Topic("inventories", "Raw materials; Work in process; Finished goods; Spare parts; Goods in transit; Packaging; "
          "Purchased components; Consumables; -Reserve for obsolescence"),
    Topic("property and equipment", "Land; Buildings; Machinery and equipment; Leasehold improvements; Furniture and "
          "fixtures; Computer equipment; Vehicles; Construction in progress; Internal-use software; Tooling; "
          "-Accumulated depreciation"),
    Topic("intangible assets", "Customer relationships; Developed technology; Trade names; Patents; Order backlog; "
          "Non-compete agreements; Distribution rights; Spectrum licences; -Accumulated amortization"),
    Topic("cash flows", "Net cash provided by operating activities; -Net cash used in investing activities; "
          "~Net cash from financing activities; ~Effect of exchange rate changes; ~Discontinued operations"),
    Topic("investing and financing flows", "-Capital expenditures; -Purchases of investments; Proceeds from sale of "
          "assets; -Acquisitions, net of cash acquired; Proceeds from borrowings; -Repayment of debt; -Dividends paid; "
          "-Share repurchases; Proceeds from issuance of shares; Interest received; -Lease payments"),
    Topic("deferred tax assets", "Net operating loss carryforwards; Tax credits; Stock-based compensation; Accruals "
          "and reserves; Capitalized research costs; Inventory write-downs; ~Unrealized losses; Employee benefits; "
          "Interest limitation; -Valuation allowance"),
    Topic("income tax expense", "Tax at statutory rate; State taxes, net of federal benefit; ~Foreign rate "
          "differential; Non-deductible expenses; -Research credits; ~Change in valuation allowance; ~Prior year "
          "adjustments; Withholding taxes; ~Uncertain tax positions; -Tax-exempt income"),
    Topic("pension cost", "Service cost; Interest cost; -Expected return on plan assets; ~Actuarial loss (gain); "
          "Amortization of prior service cost; Settlement charges; Administrative expenses; -Curtailment gains"),
    Topic("other income (expense)", "Interest income; -Interest expense; ~Foreign exchange gain (loss); Dividend "
          "income; ~Gain (loss) on disposals; -Bank charges; Government grants; ~Fair value adjustments; "
          "-Loss on extinguishment of debt; ~Share of results of joint ventures"),
    Topic("staff costs", "Wages and salaries; Social security costs; Pension contributions; Share-based payments; "
          "Bonuses; Termination benefits; Medical benefits; Contract labour; Directors' fees"),
    Topic("auditor's fees", "Audit fees; Audit-related fees; Tax fees; Advisory services; Audit of subsidiaries; "
          "Assurance services; All other fees"),
    Topic("borrowings", "Term loan; Revolving credit facility; Senior notes; Convertible notes; Commercial paper; Bank "
          "overdrafts; Finance leases; Mortgage loans; Equipment notes; -Unamortized issuance costs"),
    Topic("investments", "Money market funds; Corporate bonds; Treasury bills; Municipal bonds; Certificates of "
          "deposit; Equity securities; Asset-backed securities; Real estate funds; Time deposits"),
    Topic("adjusted EBITDA", "~Net income (loss); Income tax provision; Net finance costs; Depreciation; Amortization "
          "of intangibles; Stock compensation expense; Severance; Integration costs; ~Non-recurring items"),
    Topic("program spending", "Education; Public health; Housing; Transport; Policing; Social care; Waste collection; "
          "Libraries; Parks; Debt service; Water supply; Fundraising; Scholarships"),
    Topic("underwriting result", "Gross premiums written; -Reinsurance ceded; -Claims incurred; Investment return; "
          "Fee income; -Acquisition costs; ~Change in reserves; Recoveries"),
)  # fmt: skip

ALL_ITEMS = tuple(item.lstrip("-~") for topic in TOPICS for item in topic.marked_items)

# What a balance rolls forward by.
MOVEMENTS = Topic(
    "",
    "Additions; Charged to expense; Acquired in business combinations; -Write-offs; -Payments; -Disposals; "
    "-Amounts released; ~Exchange differences; ~Reclassifications; -Settlements; Accretion",
)
BALANCES = (
    "allowance for doubtful accounts", "warranty provision", "unrecognized tax benefits", "restructuring reserve",
    "contract liabilities", "benefit obligation", "asset retirement obligation", "capitalized software",
)  # fmt: skip

# The sorts of thing that an amount is broken down by.
BREAKDOWNS = {
    "region": "Americas; EMEA; Asia Pacific; North America; Europe; Latin America; Middle East; Africa; Rest of World",
    "country": "United States; China; Japan; Germany; United Kingdom; Canada; India; Brazil; France; Australia; "
    "Taiwan; Mexico; Singapore; Netherlands; South Korea; Sweden; Israel; Spain",
    "segment": "Consumer; Enterprise; Industrial; Healthcare; Wholesale; Retail; Automotive; Aerospace; Energy; Media; "
    "Logistics; Wireless; Broadband; Government; Semiconductors; Digital; Food Service; Specialty Chemicals",
    "product line": "Sensors; Networking; Storage; Beverages; Snacks; Apparel; Footwear; Printers; Displays; Security; "
    "Analytics; Frozen foods; Batteries; Memory; Tankers; Accessories",
}
MEASURES = (
    "revenue", "net sales", "operating income", "gross profit", "capital expenditure", "long-lived assets", "backlog",
    "EBITDA", "goodwill", "order intake", "depreciation", "net revenues", "turnover", "bookings",
)  # fmt: skip

# Other words that a question may use for a label.
PARAPHRASES = {
    "Research and development": "[R&D|R&D expenses|research and development expense]",
    "Sales and marketing": "[sales and marketing expenses|selling and marketing costs]",
    "General and administrative": "[G&A|general and administrative expenses]",
    "Cash and cash equivalents": "[cash|cash and equivalents]",
    "Accounts receivable, net": "[net accounts receivable|receivables|accounts receivable]",
    "Property and equipment, net": "[net property and equipment|property and equipment]",
    "Capital expenditures": "[capex|capital spending]",
    "Net cash provided by operating activities": "[operating cash flow|cash from operating activities]",
    "Net cash used in investing activities": "[investing cash flow|cash used in investing]",
    "Net cash from financing activities": "[financing cash flow|cash flow from financing]",
    "Net income (loss)": "[net income|net profit|net earnings]",
    "Operating income (loss)": "[operating income|operating profit|income from operations]",
    "Diluted earnings per share": "[diluted EPS|earnings per diluted share]",
    "Basic earnings per share": "[basic EPS|earnings per basic share]",
    "Stock-based compensation": "[share-based compensation|stock compensation]",
    "Wages and salaries": "[salaries and wages|wages]",
    "Inventories": "inventory",
    "Revenue": "[sales|revenues|turnover]",
    "Net sales": "[sales|revenue]",
}
