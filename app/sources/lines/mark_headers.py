"""Headers of columns that may say what their lines are. Each pattern is for a `header_key`."""

import re

_WHAT = "(line|item|order|ticket|receipt|invoice|check|sale|buy|trans|transaction|txn)"


def _flag_named(words: str) -> str:
    """FoxPro programmers start a logical's name with L, and others with B."""
    return (
        f"(is|was|[lb])?{_WHAT}?(is|was|qty|quantity|date)?({words})s?{_WHAT}?"
        "(flag|flg|ind|indicator|yn|status|type|qty|quantity|amt|amount|at|on|date|dt|time|datetime"
        "|timestamp|by|user|reason)?(code|cd|id|no|utc)?"
    )


# Headers under which any value at all says that the line was undone: Void?, SL_VOID, Cancelled At.
VOID_FLAG = re.compile(
    "(?!no[nt]|avoid|can(?!cel)|.*(qty|quantity|amt|amount))"
    + _flag_named(
        ".{0,4}(void(ed)?|cancel(l?ed|lation)?)|anulad[oa]|vd|del(?=fl)|(?<=is)del|deleted"
        "|reversed|trainingmode|errorcorrect"
    )
)
# Worth a question, but perhaps not about the whole line: Void Qty, Cancel Requested, Removed.
DOUBTFUL_FLAG = re.compile(
    "(?!no[nt]|avoid|can(?!cel)|.*(able|allow|policy|fee|until|excl|less|net|after|without))"
    f".*(void|cancel).*|{_flag_named('removed|training')}"
)
RETURN_FLAG = re.compile(_flag_named("(return(?!by)|refund)(ed)?"))
SIGN = re.compile(
    "(debit(or)?credit|credit(or)?debit|drcr|crdr|dc|inout|sign|direction)(flag|ind.*)?"
)
SALE_OR_RETURN = re.compile("sales?(or)?(return|refund)s?|sr")
KIND = re.compile(
    ".*(type|status|kind|action|event)(code|cd)?|(tran|trans|trn|trx|txn)(code|cd)?"
    f"|operation|activity|mode|state|result|flag|{SALE_OR_RETURN.pattern}"
)
TELLING = (VOID_FLAG, DOUBTFUL_FLAG, RETURN_FLAG, SIGN, KIND)
# Headers of columns that describe a person, an item or a delivery.
DESCRIPTIVE = re.compile(
    "name|customer|cust|client|buyer|seller|consignor|vendor|supplier|member|cashier|clerk|staff"
    "|employee|user|server|associate|rep$|person|mail|phone|address|street|city|note|comment|memo"
    "|detail|title|tag|categ|^cat|^subcat|dept|department|group|menu|brand|size|colou?r|style"
    "|price|pricing|discount|promo|coupon|tax|fulfil|ship|deliver|source|channel|location"
    "|^item$|product$|sku|descr|variant|modifier|option|reason"
)
