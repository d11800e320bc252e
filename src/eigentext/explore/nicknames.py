"""Given names that stand for each other. Each group is one name and its other forms."""

from functools import cache

_GROUPS = """
    abigail abby gail; abraham abe bram; albert al bert; alexander alex alec sandy sasha xander;
    alexandra alex sandra sasha lexi; alfred alf fred; amanda mandy; andrew andy drew;
    ann anne anna annie nan nancy; anthony tony; arthur art; barbara barb babs; benjamin ben benny;
    catherine katherine kate kathy cathy katie kitty; charles charlie chuck chas;
    christine chris tina; christopher chris kit; cynthia cindy; daniel dan danny; david dave davy;
    deborah deb debbie; dolores lola; douglas doug; edmund ed ned; enrique quique; florence flo;
    dmitri dima mitya; donald don; dorothy dot dolly dottie; edward ed eddie ted ned teddy;
    eleanor ellie nell nora; elizabeth liz beth betty betsy eliza lisa libby; eugene gene;
    frances fran fanny; francis frank; francisco paco pancho; frederick fred freddie fritz;
    gerald gerry jerry; giuseppe beppe peppe; gregory greg; harold hal harry; henry hank harry hal;
    ignacio nacho; isaac ike; ivan vanya; jacob jake; james jim jimmy jamie; jennifer jen jenny;
    johannes hans; john jack johnny; jonathan jon; jose pepe; joseph joe joey; joshua josh;
    judith judy; kenneth ken kenny; lawrence laurence larry; leonard len lenny leo; louis lou;
    margaret maggie meg peggy marge daisy greta; martha marty patty; mary molly polly mae;
    matthew matt; michael mike mick mickey; mikhail misha; nathaniel nat nate; nicholas nick;
    nikolai kolya; patricia pat patty trish; patrick pat paddy; peter pete; philip phil pip;
    raymond ray; rebecca becky; richard dick rick rich ricky; robert bob rob bobby robbie bert;
    ronald ron ronnie; samuel sam sammy; sarah sally sadie; stephen steven steve; susan sue susie;
    theodore ted theo teddy; thomas tom tommy; timothy tim; victoria vicky tori; vincent vince;
    virginia ginny ginger; vladimir volodya vova; walter walt wally; william bill will billy liam;
    zachary zach zack"""


@cache
def _groups_of() -> dict[str, set[int]]:
    groups: dict[str, set[int]] = {}
    for number, group in enumerate(_GROUPS.split(";")):
        for name in group.split():
            groups.setdefault(name, set()).add(number)
    return groups


def are_listed(one: str, other: str) -> bool:
    """Whether two folded names are forms of one."""
    groups = _groups_of()
    return not groups.get(one, set()).isdisjoint(groups.get(other, ()))
