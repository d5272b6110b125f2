"""Names that accounts and their readers use for one thing, and that small models do not know to be alike."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

_GROUPS = (
    "revenue, turnover, sales, top line",
    "cost of sales, cost of goods sold, cost of revenue, COGS",
    "operating profit, operating income, income from operations, EBIT",
    "profit before tax, income before income taxes, earnings before tax, pre-tax profit, pre-tax income",
    "net profit, net income, net earnings, profit for the year, profit after tax, bottom line",
    "operating expenses, operating costs, opex, overheads",
    "selling general and administrative, SG&A",
    "research and development, R&D",
    "interest expense, finance costs, interest payable",
    "income tax, taxation, corporation tax",
    "earnings per share, net income per share, EPS",
    "share-based compensation, stock-based compensation, share-based payments",
    "staff costs, personnel expenses, wages and salaries, payroll",
    "capital expenditure, capex, capital spending, additions to property, purchases of property, "
    "acquisition of property, payments for property, additions to fixed assets, purchases of fixed assets",
    "operating cash flow, cash flow from operations, operating activities",
    "buyback, repurchase, purchase of own shares, purchases of treasury stock",
    "property plant and equipment, property and equipment, fixed assets, tangible assets, PP&E, PPE",
    "inventory, stock in trade, stock on hand",
    "receivables, debtors",
    "payables, creditors",
    "borrowings, debt, loans",
    "bad debts, doubtful accounts, credit losses",
    "deferred revenue, deferred income, unearned revenue, contract liabilities",
    "shareholders equity, stockholders equity, shareholders funds, total equity, net assets",
    "retained earnings, retained profits, accumulated profits",
    "ordinary shares, common stock, common shares",
    "share premium, additional paid-in capital",
    "balance sheet, statement of financial position",
    "income statement, profit and loss account, statement of operations, P&L",
    "employees, staff, headcount, workforce",
    "staff turnover, employee turnover, attrition",
    "inventory turnover, stock turnover",
)

Name = tuple[str, ...]  # its stems
Stemmer = Callable[[str], Sequence[str]]


class Synonyms(NamedTuple):
    asked: Name
    others: list[Name]


def synonyms_in(stems: Sequence[str], stems_of: Stemmer) -> Iterator[Synonyms]:
    """The longest name counts, so that neither "cost of sales" nor "staff turnover" is taken for revenue."""
    groups, start = _groups(stems_of), 0
    while start < len(stems):
        here = (name for name in groups if tuple(stems[start : start + len(name)]) == name)
        if asked := max(here, key=len, default=()):
            yield Synonyms(asked, [name for name in groups[asked] if name != asked])
        start += len(asked) or 1


@cache
def _groups(stems_of: Stemmer) -> dict[Name, list[Name]]:
    groups = [[tuple(stems_of(name)) for name in group.split(",")] for group in _GROUPS]
    return {name: group for group in groups for name in group}
