"""Word lists for the built-in extractor, folded. An underscore joins the words of a name."""

TITLES = """
    mr mrs ms miss dr doctor prof professor sir dame lord lady president vice prime minister
    chancellor senator sen rep representative congressman governor gov mayor judge justice king
    queen prince princess emperor empress duke duchess earl count baron sultan sheikh imam
    ayatollah pope bishop archbishop cardinal reverend rev father rabbi general gen colonel col
    major maj captain capt lieutenant lt sergeant sgt admiral adm commander marshal brigadier
    secretary chairman chairwoman chief executive officer director ambassador premier deputy
    commissioner inspector detective coach leader speaker tsar czar uncle aunt ceo"""

OCCUPATIONS = """
    actor actress singer guitarist drummer bassist vocalist pianist musician composer producer
    writer author poet novelist playwright journalist editor critic painter artist architect
    historian philosopher scientist physicist chemist mathematician economist analyst engineer
    lawyer attorney politician businessman founder manager owner player striker pitcher
    quarterback spokesman spokeswoman son daughter wife husband brother sister mother cousin friend
    nephew niece colleague successor rapper designer explorer inventor candidate"""

LEGAL = "inc corp ltd llc plc gmbh co ag nv"

ORGANIZATION_HEADS = """
    company corporation incorporated limited group holdings industries enterprises partners
    associates bank bancorp trust fund capital securities insurance airlines airways railway
    railroad motors electric electronics systems technologies software communications networks
    network media entertainment records pictures studios productions publishing press books
    broadcasting television radio laboratories labs pharmaceuticals petroleum oil energy steel
    foods brothers university college school academy institute institution seminary society
    association federation confederation union league alliance coalition party movement front
    council committee commission board agency authority administration bureau department ministry
    office service services foundation organization organisation assembly parliament congress
    senate court tribunal army navy force forces corps regiment battalion brigade division
    infantry cavalry artillery squadron fleet guard police club team fc united rovers wanderers
    athletic orchestra band choir quartet church times post journal herald tribune gazette news
    magazine exchange reserve hospital government conference"""

LOCATION_HEADS = """
    city town village township borough county parish district province prefecture region
    territory state states republic kingdom empire island islands isle peninsula river creek lake
    sea ocean bay gulf strait channel canal harbor harbour coast beach valley canyon desert forest
    mountain mountains hills hill range ridge plateau plains basin falls springs heights park
    gardens street avenue road highway boulevard lane square bridge station airport stadium arena
    castle palace cathedral abbey temple tower building hall center centre museum theatre theater
    hotel cemetery dam"""

THING_HEADS = """
    war wars battle siege revolution rebellion campaign operation treaty act agreement convention
    code law constitution award awards prize medal cup championship championships games olympics
    series open tour festival show day age ages era period dynasty project program programme plan
    theory theorem effect syndrome disease edition album story song symphony testament report
    index system prix bowl trophy history"""

DIRECTIONS = "north south east west northern southern eastern western"

LOCATION_OPENERS = "mount mt lake fort port cape san santa los las rio isle"

OPENERS = """
    new north south east west northern southern eastern western central great united national
    international royal federal general first saint mount lake fort port cape red white black
    grand holy"""

SENTENCE_OPENERS = """
    according additionally afterwards along already alternatively analysts apart around based
    beginning besides beyond born built called critics currently dear despite due earlier early
    eventually finally five following formerly founded four furthermore generally given hello hence
    hi historically indeed initially inside instead known last later let like likewise located
    meanwhile moreover named near nearly never nevertheless next none note officials one
    originally outside overall people perhaps please previously prior recently regards researchers
    second see shortly similarly six sometimes soon starting subsequently thank thanks third three
    today together tomorrow two typically ultimately unfortunately unlike using usually well
    yes yesterday"""

CALENDAR = """
    january february march april may june july august september october november december jan feb
    aug sept oct nov dec monday tuesday wednesday thursday friday saturday sunday"""

# With a number after it, such a word is a label: "Page 3", "Exhibit 12".
LABELS = """
    page pages figure fig table chapter section paragraph article clause item exhibit appendix annex
    schedule note slide volume vol tel phone fax"""

NUMERALS = "ii iii iv vi vii viii ix xi xii bc ad bce ce tv cd dvd ep lp dna isbn pm ok phd god"

PARTICLES = "de del della der den di da du dos van von la le al el bin ibn bint ben ter y"

NATIONALITIES = """
    afghan african albanian algerian american americans arab arabic arabs argentine armenian asian
    australian austrian baptist belgian bosnian brazilian british buddhist bulgarian byzantine
    canadian catholic catholics celtic chilean chinese christian christians christianity colombian
    communist confederate conservative croatian cuban czech danish democrat democratic democrats
    dutch egyptian english estonian ethiopian european europeans filipino finnish flemish french
    german germans greek greeks hebrew hindu hispanic hungarian icelandic indian indians indonesian
    iranian iraqi irish islam islamic israeli italian jamaican japanese jewish jews korean kurdish
    latin lebanese liberal libyan lithuanian mexican muslim muslims nazi nazis nigerian norwegian
    orthodox ottoman pakistani palestinian persian peruvian polish portuguese protestant prussian
    republican republicans roman romans romanian russian russians saudi scottish serbian slovak
    soviet soviets spanish swedish swiss syrian thai turkish ukrainian victorian vietnamese welsh"""

THINGS = """
    internet bible christmas easter english_language world_war_ii world_war_i cold_war grammy emmy
    oscars windows linux unix middle_ages renaissance"""

ORGANIZATIONS = """
    united_nations un nato eu european_union opec unesco unicef imf fbi cia nasa bbc cnn nbc cbs
    abc mtv fifa uefa nfl nba nhl ncaa ibm microsoft google intel sony toyota honda nissan boeing
    airbus siemens samsung nintendo reuters bloomberg exxon chrysler volkswagen harvard yale mit
    pentagon kremlin white_house hamas hezbollah taliban al_qaeda red_cross"""

LOCATIONS = """
    africa america americas antarctica arctic asia atlantic australia balkans caribbean europe
    mediterranean middle_east north_america south_america latin_america oceania pacific scandinavia
    siberia sahara alps andes himalayas nile danube rhine thames
    afghanistan albania algeria angola argentina armenia austria azerbaijan bahamas bahrain
    bangladesh barbados belarus belgium benin bhutan bolivia bosnia botswana brazil britain brunei
    bulgaria burma burundi cambodia cameroon canada chile china colombia congo costa_rica croatia
    cuba cyprus czechoslovakia denmark ecuador egypt el_salvador england eritrea estonia ethiopia
    fiji finland france gabon gambia georgia germany ghana great_britain greece greenland guatemala
    guinea guyana haiti holland honduras hong_kong hungary iceland india indonesia iran iraq ireland
    israel italy ivory_coast jamaica japan jordan kazakhstan kenya korea kosovo kuwait kyrgyzstan
    laos latvia lebanon liberia libya lithuania luxembourg macedonia madagascar malawi malaysia mali
    malta mauritania mauritius mexico moldova monaco mongolia montenegro morocco mozambique myanmar
    namibia nepal netherlands new_zealand nicaragua niger nigeria north_korea northern_ireland
    norway oman pakistan palestine panama paraguay persia peru philippines poland portugal prussia
    puerto_rico qatar romania russia rwanda saudi_arabia scotland senegal serbia sierra_leone
    singapore slovakia slovenia somalia south_africa south_korea soviet_union spain sri_lanka sudan
    sweden switzerland syria taiwan tajikistan tanzania thailand tibet togo trinidad tunisia turkey
    turkmenistan uganda uk u_k ukraine united_kingdom united_states united_states_of_america us u_s
    usa u_s_a ussr uruguay uzbekistan venezuela vietnam wales yemen yugoslavia zaire zambia zimbabwe
    alabama alaska arizona arkansas california colorado connecticut delaware florida hawaii idaho
    illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota
    mississippi missouri montana nebraska nevada new_hampshire new_jersey new_mexico new_york
    north_carolina north_dakota ohio oklahoma oregon pennsylvania rhode_island south_carolina
    south_dakota tennessee texas utah vermont virginia washington west_virginia wisconsin wyoming
    new_england d_c alberta british_columbia manitoba nova_scotia ontario quebec saskatchewan
    queensland tasmania new_south_wales bavaria saxony normandy catalonia sicily tuscany kashmir
    bengal punjab yorkshire cornwall essex kent sussex surrey devon crimea gaza
    amsterdam ankara athens atlanta auckland baghdad baltimore bangkok barcelona beijing beirut
    belfast belgrade berlin birmingham bogota bombay bonn boston brisbane bristol brooklyn brussels
    bucharest budapest buenos_aires cairo calcutta calgary cambridge cape_town caracas cardiff
    chicago cincinnati cleveland cologne constantinople copenhagen dallas damascus delhi denver
    detroit dubai dublin edinburgh florence frankfurt geneva glasgow hamburg hanoi havana helsinki
    hollywood houston istanbul jakarta jerusalem johannesburg kabul karachi kiev kyiv kyoto lagos
    las_vegas leeds lima lisbon liverpool london los_angeles lyon madrid manchester manhattan manila
    marseille mecca melbourne memphis miami milan milwaukee minneapolis montreal moscow mumbai
    munich nairobi naples nashville new_delhi new_orleans osaka oslo ottawa oxford paris perth
    philadelphia pittsburgh portland prague riyadh rome rotterdam san_diego san_francisco santiago
    sao_paulo seattle seoul shanghai st_louis st_petersburg stockholm sydney taipei tehran tel_aviv
    tokyo toronto tripoli turin vancouver venice vienna warsaw zurich"""

GIVEN_NAMES = """
    aaron abdul abdullah abraham adam adolf adrian ahmad ahmed akira al alan albert alberto alex
    alexander alexandra alexei alfred ali alice alison allan allen amanda amy ana anders andre
    andrea andreas andrew andy angela ann anna anne annie anthony antoine anton antonio arnold
    arthur ashley barack barbara barry ben benjamin bernard bernie beth betty bill billy bob bobby
    boris brad brandon brenda brett brian bruce bruno bryan carl carlo carlos carol caroline
    catherine charles charlie charlotte chris christina christine christopher chuck claire clara
    clarence claude claudia clive colin craig cynthia dale dan daniel danny darren dave david
    dean deborah dennis derek diana diane dick diego dmitri dominic don donald donna doris dorothy
    doug douglas duncan dwight ed eddie edgar edith edmund eduardo edward edwin eleanor elena
    elizabeth ellen emil emily emma enrique eric erik ernest ernst eugene eva evan fatima felix
    ferdinand fernando frances francesco francis francisco franco francois frank franklin franz fred
    frederick friedrich fritz gabriel gary gavin gene geoff geoffrey georg george georges gerald
    gerard gerhard gilbert giorgio giovanni giuseppe glen glenn gloria gordon grace graham greg
    gregory gustav guy hannah hans harold harriet harry harvey hassan heather hector heinrich helen
    helmut henri henry herbert herman hermann hillary hiroshi horace howard hugh hugo hussein ian
    ibrahim igor irene isaac isabel isabella ivan jack jackie jacob jacques jake james jamie jane
    janet jason javier jay jean jeff jeffrey jennifer jenny jeremy jerome jerry jesse jessica jesus
    jill jim jimmy jo joan joanna joe joel joey johan johann johannes john johnny jon jonathan jorge
    jose josef joseph josh joshua joyce juan judith judy jules julia julian julie julius justin
    karen karl kate katherine kathleen kathy katie keith kelly ken kenneth kenny kevin kim klaus
    kurt kyle larry laura lauren laurence lawrence lee leo leon leonard leonardo leopold leslie
    lewis liam linda lionel lisa lloyd lou louis louise lucas lucy ludwig luigi luis luke lynn
    mahmoud malcolm manuel marc marcel marco marcus margaret maria marie marilyn mario marion mark
    martha martin marvin mary matt matthew maurice max megan melissa michael michel michelle mick
    miguel mike mikhail milton mohamed mohammad mohammed monica muhammad mustafa nancy napoleon
    natalie nathan nathaniel neil nelson nicholas nick nicolas nicole nigel nikolai nina noah noel
    norman oliver olga olivia omar oscar otto owen pablo pamela paolo pat patricia patrick paul
    paula pedro peggy pete peter phil philip philippe phillip pierre rachel rafael raj ralph ramon
    randy ray raymond rebecca reginald rene ricardo richard rick ricky rita rob robert roberto robin
    rod rodney roger roland ron ronald ronnie rosa ross roy rudolf rupert russell ruth ryan sally
    sam samantha samuel sandra sara sarah scott sean sebastian sergei sergio shane sharon sheila
    shirley sidney simon sophia sophie stan stanley stefan stephanie stephen steve steven stuart sue
    susan suzanne sylvia takeshi ted teresa terry theodore theresa thomas tim timothy tina toby todd
    tom tommy tony travis trevor tyler valerie vernon victor viktor vincent vladimir walter warren
    wayne wendy werner wesley wilhelm willem william willie winston wolfgang yuri yusuf zachary"""
