"""Short lists of function words. No word that can name a topic belongs here."""

_SCANDINAVIAN = (
    "de den det du en er for fra han har hun i ikke jeg kan med men om på seg sig som til var vi"
)

STOP_WORDS = {
    "english": """
        a about above after again against all also although always am among an and another any
        anyone anything are aren't as at be because been before being below between both but by can
        can't cannot could couldn't did didn't do does doesn't doing don't done down during each
        either else etc even ever every few for from further had hadn't has hasn't have haven't
        having he he'd he'll her here hers herself him himself his how however i i'd i'll i'm i've
        if in into is isn't it its itself just many may me might more most much must my myself
        neither no nor not now of off often on once only onto or other others otherwise our ours
        ourselves out over own per quite rather same several shall she she'd she'll should
        shouldn't since so some someone something still such than that the their theirs them
        themselves then there thereby therefore these they they'd they'll they're they've this
        those though through throughout thus to too toward towards under unless until up upon very
        via was wasn't we we'd we'll we're we've were weren't what whatever when whenever where
        whereas whether which while who whom whose why will with within without won't would
        wouldn't yet you you'd you'll you're you've your yours yourself yourselves""",
    "french": """
        à afin ai ainsi alors au aussi aux avaient avait avec avez avoir avons c'est ce ceci cela
        celle celles celui ces cet cette ceux chez comme dans de depuis des donc dont du elle elles
        en entre est et étaient était été être eux il ils je la laquelle le lequel les leur leurs
        lors lui ma mais me même mes moi mon ne ni nos notre nous on ont ou par parce pas plus pour
        puis quand que quel quelle quelles quels qui quoi sa sans se sera ses si soit sommes son
        sont sous suis sur ta te tes toi ton tous tout toute toutes très tu un une vers vos votre
        vous y""",
    "german": """
        aber alle als also am an auch auf aus bei beim bin bis bist da damit dann das dass dein dem
        den denn der des dich die dies diese diesem diesen dieser dieses dir doch dort du durch ein
        eine einem einen einer eines er es euch für gegen habe haben hat hatte hatten hier ich ihm
        ihn ihnen ihr ihre ihrem ihren ihrer im in ins ist kann kein keine können man mein meine
        mich mir mit muss nach nicht noch nun nur ob oder ohne sehr sein seine seinem seinen seiner
        sich sie sind so soll sondern über um und uns unter vom von vor war waren was weil welche
        wenn wer werden wie wir wird wo wurde wurden zu zum zur zwischen""",
    "spanish": """
        a al algo ante aquel así aunque como con contra cual cuando de del desde donde durante e el
        ella ellas ellos en entre era eran es esa esas ese eso esos esta están estas este esto estos
        fue fueron ha había han hasta hay he la las le les lo los más me mi mis muy ni no nos
        nosotros nuestra nuestro o otra otras otro otros para pero por porque que quien se ser si
        sido sin sobre son su sus también te todo todos tu tus un una unas uno unos y ya yo""",
    "italian": """
        a ad agli ai al alla alle allo anche che chi ci come con cui da dagli dai dal dalla dalle
        degli dei del della delle dello di dove e ed era erano essere fra fu gli ha hanno ho i il in
        io la le lei lo loro lui ma mi mia mio ne negli nei nel nella nelle noi non o per perché più
        quale quando quella quelle quelli quello questa queste questi questo se si sia sono su sua
        sue sui sul sulla suo suoi ti tra tu un una uno vi voi""",
    "portuguese": """
        a ao aos aquela aquele as até com como da das de dela dele depois do dos e ela elas ele eles
        em entre era eram essa esse esta estão este eu foi foram há isso isto já lhe mais mas me
        mesmo meu minha muito na não nas nem no nos nossa nosso num numa o onde os ou para pela
        pelas pelo pelos por qual quando que quem são se sem ser seu seus só sobre sua suas também
        te tem tinha tu um uma você""",
    "dutch": """
        aan al als ben bij daar dan dat de deze die dit doch door dus een en er geen had haar heb
        hebben heeft hem het hier hij hoe hun ik in is je kan kunnen maar me men met mij mijn moet
        na naar niet nog nu of om omdat onder ons ook op over te tegen toch toen tot u uit uw van
        voor want waren was wat we werd wie wij wordt worden zal ze zich zij zijn zo zonder zou""",
    "swedish": """
        alla att av blev bli de dem den denna deras dess dessa det detta du där efter eller en ett
        från för ha hade han hans har henne hon honom hur här i inte jag kan man med mellan men mig
        min mot när och om oss på sig sin sina sitt ska skulle som så till under upp ut utan vad var
        vara vi vid vilka vilken är över""",
    "danish": f"{_SCANDINAVIAN} af at blev denne der dette efter eller et havde hvad og så ved",
    "norwegian": f"{_SCANDINAVIAN} at av ble denne der dette eller et etter hadde hva og så ved å",
    "finnish": """
        ei että he hän ja jo joka jos jotka kanssa kuin kun me mikä minä mitä mutta myös ne niin nyt
        ole oli olivat olla on ovat se sekä sen siitä sinä sitä tai te tämä tämän vaan vain""",
    "polish": """
        a aby ale bo by być był była było były co czy dla do gdy go i ich jak jako jego jej jest
        już która które który lub ma mi na nad nie o od on ona oni oraz po pod przez przy się są ta
        tak te tego tej ten to tym u w we z za ze""",
    "russian": """
        а без бы был была были было быть в вам вас во вот все вы да для до его ее ей если есть еще
        же за и из или им их к как ко когда которая которые который кто ли мне мы на над нас не нет
        ни но о об он она они оно от по под при с со так также там те то того тоже только ты у уже
        чем что чтобы эта эти это этого этой этом этот я""",
    "turkish": """
        ama bir biz bu da daha de en gibi her için ile ise kadar ki mi ne o olan olarak ve veya""",
    "arabic": """
        أن أو إلى إن التي الذي بعد بين ثم على عن في قد كان كانت كل لا لم ما مع من هذا هذه
        هو هي و""",
}  # fmt: skip
