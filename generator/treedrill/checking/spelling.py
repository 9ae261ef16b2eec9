"""Finds British spellings and words. All that the bundled types say to students is American."""

import re

# Verbs in -ise that American English spells so too.
_ALWAYS_ISE = (
    "advert|adv|appra|ar|chast|circumc|compr|comprom|conc|cru|dem|desp|dev|disgu|enterpr|exerc"
    "|exc|expert|franch|gu|imprec|improv|inc|merchand|no|parad|po|pra|prec|prem|prom|ra|rev|r"
    "|sunr|superv|surm|surpr|telev|treat|bru|porpo|torto|unsuperv|den|lou|el"
)
_BRITISH = re.compile(
    rf"(?!(?:{_ALWAYS_ISE}|\w*w)is)\w+is(?:e|es|ed|er|ers|ing|ation|ations)"
    r"|(?:ana|para|cata)lys(?:e|ed|ing)"
    r"|\w*(?:neighb|col|fav|behavi|lab|hon|flav|hum|rum|vig|harb|vap|od|tum)our\w*"
    r"|\w*(?:labe|mode|leve|trave|cance|tota|signa|channe|fue|equa)ll(?:ed|ing|er|ers)"
    r"|(?:\w*met|cent|lit|fib|theat)r(?:e|es|ed)"
    r"|(?:lic|def|off)ences?|practis\w+|programmes?|judgements?|ageing|grey\w*"
    r"|whilst|amongst|towards|afterwards|learnt|spelt|maths|fortnights?|petrol|lorry|lorries"
    r"|tyres?|cheques?|storeys?|postcodes?|tonnes?|enrol|enrols|enrolments?|instalments?|fulfil"
)
_WORD = re.compile(r"[a-z]{4,}")
# Few words are new in a draw, so each is tried against the pattern only once.
_american: set[str] = set()


def british_words(text: str) -> list[str]:
    new = set(_WORD.findall(text.lower())) - _american
    found = sorted(filter(_BRITISH.fullmatch, new))
    _american.update(new.difference(found))
    return found
