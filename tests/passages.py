"""One made-up passage in many languages, and a way to tokenize text as a job would."""

import quillprint as qp
from quillprint.recipes.language import choose_language
from quillprint.recipes.recipe import Recipe

PASSAGES = {
    "cs": "Když jsme ráno přišli k řece, most už tam nebyl. Starý převozník nám řekl, že ho v noci "
    "vzala voda a že se na druhý břeh dostaneme jen lodí. Čekali jsme tedy až do večera.",
    "en": "When we came to the river in the morning, the bridge was gone. The old ferryman said "
    "that the water had taken it, and that we couldn't cross without a boat. So we waited all day.",
    "ru": "Когда мы утром пришли к реке, моста уже не было. Старый перевозчик сказал, что ночью "
    "его унесла вода и что кто-то ещё пытался плыть на лодке. Поэтому мы ждали до самого вечера.",
    "tr": "Sabah nehre vardığımızda köprü artık yoktu. Yaşlı kayıkçı bize onu gece suyun "
    "götürdüğünü ve karşı kıyıya ancak bir kayıkla geçebileceğimizi söyledi. Biz de bekledik.",
    "zh": "我们早上来到河边的时候，桥已经不见了。老船夫告诉我们，夜里大水把桥冲走了，"
    "现在只能坐船过去。于是我们一直等到晚上。",
    "sk": "Keď sme ráno prišli k rieke, most tam už nebol. Starý prievozník nám povedal, že ho v "
    "noci vzala voda a že sa na druhý breh dostaneme len loďou. Čakali sme teda až do večera.",
    "pl": "Kiedy rano przyszliśmy nad rzekę, mostu już nie było. Stary przewoźnik powiedział nam, "
    "że w nocy zabrała go woda i że na drugi brzeg dostaniemy się tylko łodzią.",
    "sl": "Ko smo zjutraj prišli do reke, mostu ni bilo več. Stari brodar nam je povedal, da ga je "
    "ponoči odnesla voda in da na drugi breg lahko pridemo le s čolnom.",
    "hr": "Kad smo ujutro došli do rijeke, mosta više nije bilo. Stari skelar rekao nam je da ga "
    "je noću odnijela voda i da se na drugu obalu može samo čamcem.",
    "uk": "Коли ми вранці прийшли до річки, мосту вже не було. Старий перевізник сказав нам, що "
    "вночі його знесла вода і що на той берег можна дістатися тільки човном.",
    "be": "Калі мы раніцай прыйшлі да ракі, моста ўжо не было. Стары перавозчык сказаў нам, што "
    "ўначы яго знесла вада і што на той бераг можна трапіць толькі на лодцы.",
    "bg": "Когато сутринта стигнахме до реката, мостът вече го нямаше. Старият лодкар ни каза, че "
    "през нощта водата го е отнесла и че до другия бряг се стига само с лодка.",
    "az": "Səhər çaya çatanda körpü artıq yox idi. Qoca qayıqçı bizə dedi ki, gecə onu su aparıb "
    "və o biri sahilə ancaq qayıqla keçmək olar. Biz də axşama qədər gözlədik.",
    "nl": "Toen we in de ochtend bij de rivier kwamen, was de brug er niet meer. De oude veerman "
    "zei dat het water hem had meegenomen en dat we alleen met een boot over konden.",
    "de": "Als wir am Morgen an den Fluss kamen, war die Brücke nicht mehr da. Der alte Fährmann "
    "sagte, das Wasser habe sie in der Nacht fortgerissen, und so warteten wir bis zum Abend.",
    "es": "Cuando llegamos al río por la mañana, el puente ya no estaba. El viejo barquero nos "
    "dijo que el agua se lo había llevado de noche y que solo se podía cruzar en barca.",
    "ja": "朝、川に着いたとき、橋はもうなかった。年老いた船頭は、夜のうちに流されたと言った。",
}
SERVED = ("cs", "en", "ru", "tr", "zh")


def cut(text, language=None):
    document = qp.Document("text", text)
    return choose_language(Recipe(language=language), [document]).tokenizer.tokenize([document])[0]


def words(text, language=None):
    return cut(text, language).words().strings()
