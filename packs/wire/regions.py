"""Lists the regions that an audience may name: the 249 codes of ISO 3166-1 alpha-2."""

from packs.wire.errors import BadAudience

_CODES = """
    AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT BV BW
    BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER ES ET FI
    FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN
    IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME
    MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF
    PG PH PK PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV
    SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS YE
    YT ZA ZM ZW
"""
REGIONS = frozenset(_CODES.split())
# What people often write in place of a code: a habit, a language's code, or a three-letter code.
_MISTAKES = {
    "UK": "GB",
    "EL": "GR",
    "JA": "JP",
    "KO": "KR",
    "ZH": "CN",
    "USA": "US",
    "GBR": "GB",
    "DEU": "DE",
    "FRA": "FR",
    "JPN": "JP",
    "KOR": "KR",
    "CHN": "CN",
}


def check_region(region: str) -> None:
    """Raise BadAudience, with a hint, unless the text is a region's code."""
    if region in REGIONS:
        return
    capitals = region.strip().upper()
    intended = _MISTAKES.get(capitals, capitals)
    if intended in REGIONS:
        hint = f'Write "{intended}".'
    elif capitals == "EU":
        hint = "Give each of its countries."
    else:
        hint = 'Give one country in two capital letters, such as "US" or "DE".'
    raise BadAudience(f"The region {region[:80]!r} is not an ISO 3166-1 alpha-2 code. {hint}")
