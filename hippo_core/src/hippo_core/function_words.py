"""The little words by which a sentence in Latin script shows its language.

Each key is a Snowball stemmer's name. A word stands under every language that uses it much, so
that it decides nothing among them. Words that are common in code, such as `os`, are left out.
"""

ENGLISH = """a about after again ahead all already also always an and any are as at away be because
been before both but by can could did do does done down each ever every first for from get go going
good great had has have he her here his how i if in into is it its just let looks make many me more
much my need never new next no not now of off on one only or other our out please really right same
she should so some sounds still sure than thank thanks that the their them then there these they
this those to two up us use very was we well were what when where which while who why will with
without would yes yet you your"""

OTHERS = {
    "basque": """ala baina bai bat behar bere beti bi da dago daude dira ditu du dute edo egin ere
        eta ez gabe hau hori izan nola oso zen zer zergatik""",
    "catalan": """a aquest aquesta això al als amb cal com de del dels des el els en es està estan
        ha han hi i la les més molt no per perquè però pot quan que què sempre sense si són
        també tot un una és""",
    "czech": """a aby ale bez bude by byl byla bylo být co do i jak jako je jen ještě již jsem jsme
        jsou kde když která které který na nebo nelze není od po pokud pro proč prosím před při se
        tak také ten to u už v ve vždy z za ze že""",
    "danish": """af aldrig alle altid at blev bliver de den denne der det dette du efter eller en er
        et for fra har hvad hvis hvor hvordan hvorfor i ikke jeg kan kun med men når og også om på
        skal som til ved vi være""",
    "dutch": """aan al alle als altijd bij dan dat de deze die dit door een en er geen hebben heeft
        het hoe ik in is je kan maar met moet moeten naar niet nog nooit of om ook op over te uit
        van voor waarom was wat we werd wij worden wordt ze zijn""",
    "esperanto": """al ankaŭ aŭ ĉar ĉi ĉu da de dum el en estas estis kaj ke kial kiel kiu kun la mi
        ne ni per por povas pri se sed sur tio tiu vi""",
    "estonian": """aga alati ei et ja juba ka kas kaks kui kuid kuidas kõik ma me miks mis mitte
        nii ning ole oli on palun peab saa saab seda see selle siis veel või""",
    "finnish": """aina ei eivät ennen että ja jo joka jos jotka jälkeen kaikki kanssa koska kuin kun
        me miksi mikä miten mitä mutta myös ne niin nyt ole oli olla on onko ovat pitää se sen
        sitten tai tämä tämän vain vielä voi""",
    "french": """a au aux avec ce ces cette comment dans de des deux doit du elle elles en est et
        faire faut il ils jamais je la le les mais ne nous on ont ou où par pas peut plus pour
        pourquoi quand que qui sans se si sont sur toujours tous tout tu un une vous à été être""",
    "german": """aber alle als also am an auch auf aus bei beim bitte das dass dem den der des die
        diese doch du durch ein eine einem einen einer es für gibt habe haben hat ich im immer in
        ist jetzt kann kein keine mit muss müssen nach nicht nie noch nur oder schon sich sie sind
        so soll um und vom von vor warum was wenn werden wie wir wird wurde wurden zu zum zur
        über""",
    "hungarian": """a az azt be csak de egy el ez ezt fel ha hogy hogyan is kell ki lehet meg mert
        mi minden mindig mint miért már még nem nincs után vagy van vannak volt és""",
    "indonesian": """ada adalah akan anda apa atau bagaimana belum bisa dalam dan dapat dari dengan
        di dua harus ini itu jika juga kami karena ke kenapa kita mengapa oleh pada saat saya selalu
        semua setiap sudah tidak tolong untuk yang""",
    "irish": """a ach ag agus an aon ar as atá bhfuil bhí cad chun conas cén de do faoi gach gan go
        i is le leis mar na nach ní níl nó seo sin sé tá ó""",
    "italian": """a abbiamo al alla anche che ci come con da dal degli dei del della delle deve di
        due e essere gli ha hanno ho i il in la le lo ma mai nel nella non ogni per perché più può
        quando questa questo se sempre senza si sono stato su sul sulla tutti un una vengono viene
        è""",
    "lithuanian": """apie ar arba bet bus buvo būti dar dėl iki ir iš jau jei kad kai kaip kas kodėl
        kuris ne nes nuo nėra po prie reikia su tai tik turi už visada yra į šis""",
    "norwegian": """aldri alle alltid at av ble blir de den denne det dette du eller en er et etter
        for fra har hva hvis hvor hvordan hvorfor i ikke jeg kan med men må når og også om på skal
        som til ved vi være å""",
    "polish": """a aby ale bez być co czy dla dlaczego do gdy i jak jest jeszcze jeśli już które
        który lub ma może można na nie o od oraz po proszę przez przy się są tak ten to tylko w we z
        za zawsze ze został że""",
    "portuguese": """a ao aos as com como da das de deve do dos duas e em essa esse esta este está
        estão foi foram há isso já mais mas muito na nas no nos nunca não o os ou para pela pelo
        pode por porque quando que se sem sempre ser são tem também todos um uma você é""",
    "romanian": """a acest această al ale au care ce cu când că dacă dar de din după e este fi fost
        fără în la mai nu o pe pentru poate prin sau se sunt să trebuie un unui și şi""",
    "serbian": """a ako ali bez bi bio biti će da do gde gdje i ili iz je jer još kad kada kako kao
        koja koje koji li može na ne nije od ovo po sa samo se smo su sve to treba u uvek već za
        zašto što""",
    "sesotho": """a ba bakeng bo e empa ha hape hao ho hobane hobaneng hore joang ka kapa ke la le
        mme na o ona re sa se tla tsa tse tsena wa ya""",
    "spanish": """a al como con cuando cómo de debe del desde dos el en es esta este esto está están
        fue ha han hay la las lo los muy más no nos nunca o para pero por porque puede que qué se
        ser si siempre sin sobre son su también tiene todas todos un una y ya""",
    "swedish": """aldrig alla alltid att av bara blir de den denna det detta du efter eller en ett
        finns från för har hur i inte jag kan med men måste när och också om på ska som till två
        vad varför vi vid är""",
    "turkish": """ama ancak bir bu da daha de değil en gibi hem her hiç iki ile ise için kadar kez
        lütfen mi mu mı nasıl ne neden olan olarak sadece sonra tüm var ve veya ya yok zaman çok
        çünkü önce şu""",  # noqa: RUF001
}

ALSO_IN_ENGLISH_TEXT = """ada af al am ar au aux ba bat bet bus care ce ci co com come comment con
cu da de del den des di die dir door dos du due e el em en er es est et eta fi ha hat hem hi ho
il im ini ir ja jest la le li lo ma mar med men met mi min mint mu na ne non o od og op os over pa
par para pas per plus po pod pot pro re sa sans se sed see sen sense seo si sin so son su ta te ten
till todos tu u um un v van var ve vi w wa y ya z za"""
"""As words, names or parts of code. They count only beside a word that is surely not English."""
