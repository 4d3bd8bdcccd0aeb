# The parts of practice commands. They are model-written.
#
# (a|b|) is a choice, and so is each new line. <name> is another entry of this file. {x} or {item}
# is an object with whatever describes it, {x.it} its pronoun, and {x.bare} its name alone.

# --- Verbs, prepositions and courtesies ---

take: |
  take|take|take|grab|grab|pick up|pick up|get|fetch|lift|collect|retrieve|hold|catch
  get hold of|go get|snatch|gather|lift up|carry|find and take|grasp|seize|scoop up|obtain|bring
  pick|reach for|go and fetch|pull out|get out|take out|dig out|go grab
put: |
  put|put|put|put|put|place|place|place|set|leave|drop|stick|move|lay|pop|return|position
  deposit|set down|put down|put back|throw|release|transfer|plonk|park|lay down|drop off|rest
  sit|arrange|replace|chuck|slide|put
stow: "<put>|<put>|<put>|store|stash|toss|load|pack|slip|tuck|insert|shove|put away|keep"
carry: "move|move|move|take|take|bring|bring|carry|transfer|return|relocate|deliver|shift"
"on": |
  on|on|on|on|on|onto|on top of|down on|back on|upon|on to|over on|up on|atop
  on the (left side|right side|edge|corner|middle|top|back|end) of
  (at|in) the (center|middle|corner|front) of
in: "in|in|in|in|into|into|inside|inside of|back in|in to|away in|back into|within|down in"
near: |
  next to|next to|near|near|beside|by|close to|behind|in front of|under|opposite
  (to|on|at) the (left|right) of|left of|nearest to|closest to|across from|above|below
from: "from|from|from|off|off of|out of|from inside|from the top of|from under|from behind"
go: "go to|go to|walk to|head to|go over to|move to|walk over to|run to|come to|get to"
open: "open|open|open|open|open up|pull open|push open|crack open|slide open|unlatch|reopen"
close: "close|close|close|shut|shut|close up|push shut|slam|seal"
start: |
  turn on|turn on|turn on|switch on|switch on|power on|power up|start|activate|start up|fire up
  flip on|flick on|boot up|run|enable
stop: |
  turn off|turn off|turn off|switch off|switch off|power off|power down|shut off|stop|shut down
  deactivate|kill|flip off|flick off|cut off|disable
flip: "turn|turn|turn|switch|switch|put|flip|flick|power|get"
want: |
  I (want|need|would like|would love|would prefer)|I'd (like|love|prefer|rather have)
  we (need|want)|(can|could|may) (I|we) (have|get)|let's (have|get)
must: "should be|needs to be|has to be|must be|ought to be|is supposed to be|is to be"
mustnt: "shouldn't be|should not be|must not be|mustn't stay|can't stay|isn't meant to be"
check: "make sure|make sure that|ensure|see that|see to it that|be sure|make certain"
dont: "don't|don't|do not|dont|never|please don't|please do not|don't ever"
fix: |
  (can you|could you|please|) (fix that|deal with it|sort that out|take care of it
  do something about it|see to it)
then: "( and| and| and| and then|, then|. Then|, and| then|,|.|, and after that| and also|;|, next|, oh and| plus) "
well: |
  robot|hey|hey robot|ok|okay|hi|now|so|alright|excuse me|um|hello|right|listen|sorry|oh and
  quick|buddy|actually|first|next|also|good morning|michael|sam
when: |
  when you (can|get a chance|have a moment|are done|get there)|if you (can|don't mind)
  before (you go|we leave|bed|dinner|you forget)|while you're (up|at it|there)|on your way
why: |
  I'm (cold|hot|tired|busy|leaving|going to bed|late|hungry|trying to sleep|done here|thirsty)
  it's (late|noisy|freezing|stuffy|raining|a mess|too bright|dark|getting chilly|time|bedtime)
  (the guests|my parents|the kids|the movers|our friends) (are|will be) (coming|here|asleep|back)
  I (can't reach|hurt my back|have my hands full|need it|have to work|want to relax|can't get up)
  we are (going out|done|about to eat|off in a minute)|it's (nearly|almost) (time to go|midnight)
  (this|that) is (urgent|important|my last try|dangerous)|I'm (not|) sure|<reason>|<reason>|<reason>
reason: |
  I (need|want|have|am about|am trying|would like) to <activity>|it's time to <activity>
  <person> (wants|needs|is about|is trying|has) to <activity>|<person> is (asleep|waiting|on the way)
  you'll (wake|scare|upset|disturb) <person>|(it|that) (will|might|could) (break|spill|spoil|burn|fall)
  (my|his|her) (hands|eyes|feet|knees|ears|hay fever|head) (are|is) (wet|sore|awful|killing me|full)
  I'm (using|watching|reading|fixing|still using|listening to|saving|cleaning) (it|that|this)
  (it|that)('s| is) (in the way|broken|mine|wet|hot|not safe|done|ready|fragile|enough|filthy|heavy)
  the (smoke|smell|steam|cat|dog|heat|wind|noise|dust|paint|bill) (<does>)|it (makes a racket|stinks)
  {thing} (has had enough|is (wet|full|ready|dry|done|in the way|too far away)|can wait|isn't working)
  I (just|already) (cleaned|painted|fixed|bought|washed) {thing}|there's no room on {surface}
  I (need|want|miss) {thing} (later|working|to last|for work)|{thing} is (turning into|becoming) a mess
  (nobody|no one) (is home|needs it|minds)|we (have company|are late|need the space|can't afford it)
does: "(needs to|will|might|can't) (get out|get in|go|dry|settle)|is (awful|too much|getting worse|back)"
person: "he|she|the baby|grandma|my (son|daughter|wife|husband|boss|dad)|the (plumber|nurse|dog)|Anna"
activity: |
  (sleep|read|work|relax|cook|see|leave|eat|think|start|finish|concentrate|rest|study|go out|paint)
  (make|cook|serve|start|finish) (dinner|lunch|breakfast|the tea|a cake|the soup|the job|the test)
  (fix|sign|measure|cut|mend|wrap|check|weigh|label|mix|mark|tighten) (this|that|it|these|the form)
  (do|finish|check) (my homework|the dishes|the sums|the crossword|my hair|the ironing|the garden)
  (take a (bath|shower|nap|call|photo)|get (dressed|ready|started|any work done|comfortable|to sleep))
  (go (to bed|outside|shopping|anywhere)|hear (you|myself think|the phone)|make out (the label|a word))
ask: |
  please|please|please|(can|could|would|will) you (please|just|kindly|||)|kindly|just
  (can|could) you (please||)|I (want|need|would like) you to|I'd like you to|go|go and
  go ahead and|you (should|need to|can|have to|must|could)|(don't|do not) forget to|remember to
  (be|make) sure to|let's|why don't you|do me a favor and|be a dear and|help me|try to
  it would be (great|nice|helpful) if you could|I was wondering if you could|how about you
  do you think you could|any chance you could|is it possible to|would you be able to|may you
  would you be so kind as to|time to|can someone|pls|can u|I'd appreciate it if you would
  do you (suppose|reckon) you (could|might)|might you|I don't suppose you could|would you care to
  (maybe|perhaps) you (could|can|should)|I'd be (grateful|glad) if you (could|would)|feel free to
  might I (ask|trouble) you to|(can|could|may) I (ask|get|trouble) you to|you might want to
  I'm going to need you to|(someone|somebody) (should|needs to)|we (should|need to|ought to)
  (shall|can|could) we|is there any way you (can|could)|are you able to|be so good as to|you'd better
  it would help if you would|I was hoping you (could|would)|I think you should|it's time to|why not
  would it be (possible|too much trouble) to|please (can|could) you|I'd love you to|come and
  hurry up and|why don't you|I asked you to|your (job|task) is to|won't you|never forget to|I|I will|to|to
thanks: |
  please|please|please|for me|for me please|now|right now|thanks|thank you|will you|would you
  again|quickly|carefully|slowly|right away|asap|a bit|<when>|if possible|too
  (face|label|lid) (up|down)|upright|gently|for (now|later|the night|a minute|safety)|as usual
noticed: |
  |||||||(it looks like|looks like|I think|I noticed|I see|I'm afraid|I just realised|seems like|I can tell)
  (oh no|oops|uh oh|ugh|hey|damn|oh dear|hmm|great|not again|honestly),
  (it (bothers|worries|annoys) me|I (hate|don't like) it|it's (a waste|not safe|a problem|annoying)) that
  I (can't (relax|rest|leave) knowing|keep worrying because|'m not happy that)
bother: |
  ||||again|again|for no reason|(and|but|, and) (nobody|no one) is (using it|there|home|in there|around)
  (and|, and|,) (I can't <activity>|it's (driving me mad|a waste|bothering me|not safe|so annoying))
  (and|, and|,) (we're (leaving|going to bed)|I'm (worried|nervous|sick of it)|it shouldn't be)
  (with nobody around|since this morning|even though we're done|all this time|, which is bad)
going: "on|on|on|running|running|going|switched on|(humming|buzzing|whirring|rattling) away|blaring|lit"
ajar: "open|open|open|wide open|ajar|half open|(standing|hanging|sitting|swinging|gaping) (wide|) open"
very: "too|so|really|very|a bit|a little|awfully|terribly|rather|kind of|way too|getting|pretty|||"
here: "in here|in here|here|in (this|the) room|inside|now|today|||"
mustnot: "must not|must never|should never|is not to|may not"

# --- What people talk about besides the house ---

state: "on|off|open|closed|shut|running|clean|dirty|empty|plugged in|locked|working|broken"
who: "I|we|she|he|they|my (mother|brother|wife|husband|son|friend|neighbour|boss)|someone|Tom"
day: |
  today|tomorrow|tonight|on (monday|friday|sunday|the 3rd|june 12th)|next (week|month)
  this (weekend|morning|year)|at (5|7 am|noon|6:30)|right now|||||
city: "paris|boston|tokyo|new york|london|texas|canada|spain|chicago|brazil|the airport|work"
account: |
  (savings|checking|bank|email|retirement|netflix|online) account|credit card|visa|debit card
  mortgage|loan|pension|insurance (policy|plan)|subscription|phone plan
record: |
  balance|pin|password|address|credit (score|limit)|interest rate|salary|taxes|order
  (electric|water|gas|phone) bill|rent|reservation|booking|flight|appointment|meeting|schedule
  vacation (days|request)|paycheck|statement|points|transactions|name|location|delivery|mileage
list: "(shopping|grocery|to do|todo|wish|reminder|chore) list|calendar|playlist|agenda|notes"
topic: |
  history|politics|football|music|love|the news|space|dogs|the economy|cooking|movies
  the meaning of life|math|the weather|traffic|yourself|exercise|the stock market|<city>
sum: "$20|fifty dollars|100 euros|$1,500|300|ten pounds|half|some money"
setting: "volume|voice|language|accent|speed|notifications|whisper mode|dark mode|settings"
errand: |
  (book|find|reserve|get|cancel|rent) (me|) a (flight|hotel|room|taxi|cab|car|ride|table for (two
  4)|ticket|trip) (to|in|near) <city> <day>
  (transfer|send|move|wire|put|deposit|take) <sum> (to|into|from|out of|in) my <account>
  (open|close|freeze|block|cancel|lock|renew|set up|apply for|report|activate) (my|a) <account>
  (check|change|update|pay|confirm|look up|show me|tell me|reset|track|get|give me) my <record>
  (add|put|place|include) {item.bare} (to|on) (my|the) <list>|(read|clear|open) my <list>
  (take|remove|delete|cross) {item.bare} (off|from) (my|the) <list>
  (set|start|make|create|cancel|schedule) (a|an|the) (alarm|timer|reminder|meeting) for <day>
  (call|text|email|phone|message|invite|thank) (mom|john|the bank|my (boss|sister|doctor))
  (tell|give|teach|read) me (a joke|a story|a fact|something|more|some tips) (about <topic>|)
  (play|skip|pause|repeat|put on) (the next|this|that|my|a) (song|track|podcast|playlist)
  (change|raise|lower|turn up|turn down|switch|reset|go back to) (your|the) <setting>
  (order|buy|purchase|sell|reorder|return) (a|some|more|a new) {item.bare} (online|for me||)
  order (me|us||) (a|some|the) {food.bare}|(translate|spell|define|google) {thing.bare}
  (suggest|recommend|find|look up|give me) a (recipe|restaurant|movie|substitute|mechanic
  gift) (for {food.bare}|in <city>|nearby|)
  (convert|calculate|add up|divide) <sum> (to|and|by) <sum>
  (flip a coin|roll (a die|the dice)|pick a number|sing|dance|speak (slower|french|up)|be quiet
  say that again|stop talking|guess|count to ten|wait|hold on|take it easy|take a break|take care
  get lost|keep it up|open your mind|close the deal|put it this way|give me a second|write (a poem
  my essay)|solve this|fly to the moon|make me happy|take a guess|go on)
  (wake|remind|call) me (up|) <day>|(switch|change|compare) my (supplier|provider|bank|<account>)
  (get|give) me directions to <city>|let (my bank|them|her) know (I'm in <city>|I'll be late)

# --- Whole sentences ---
# {order} and {other} are orders from actions.yaml. {ing}, {othering}, {did} and {otherdid} inflect them.
# Remarks, questions and chatter share many words with commands, and ask for nothing.

request: |
  {order}|{order}|{order}|{order}|{order}|{order}|{order}|{order}|<ask> {order}|<ask> {order}
  <ask> {order}|<ask> {order}(,|) <thanks>|{order}(,|) <thanks>|{order} <thanks>
  <well>(,|) (<ask>|) {order}|(<why>|<when>)(,|,|.|, so) (<ask>|) {order}
  (<ask>|) {order}(,|,| because| since|.| -) <why>|(<ask>|) {order}(,|.) <reason>
  ((would you|do you|) mind|how about|would you mind) {ing} (<thanks>||)
  (<aside>|<why>)(,|.) <ask> {order}|<ask> {order} so (that|) (I can <activity>|nobody trips)
  ((it would be|it'd be) (great|nice|a help)|I'd (appreciate it|be grateful)) if you {did}

on_the_way: |
  (<go> {room}|<go> {room}|turn (around|left|right)|(walk|go) (forward|straight)|get up)

hint: "{order}|{order}|{order}|{order}(,|) (please|thanks|<when>)|(<well>|<why>), {order}"

in_order: |
  {order} (before|after) you {other}|(before|after) you {other}, {order}
  first {order}, then {other}|{order} (before|after|while) {othering}
  (once|when|after|as soon as) (you've|you have) {otherdid}(,|) {order}
  {order} (once|when|after) you've {otherdid}|{other}(,|.) when (that's|you're) done(,|) {order}
  (two things|two jobs)(:|,) {order}(,|) and {other}|start by {othering}, then {order}
  (after|before) {othering}, {order}|{other} and, while you're at it, {order}

with_prohibition: |
  {order}(, but| but|, and|.|,) (don't|do not) {other}
  {order}(, but| but|, and|.|,) (don't|do not) {other}
  (don't|do not) {other}(,|, just|.|;) {order} (instead||)
  (don't|do not) {other}(,|, just|.|;) {order}|{order} (but|and) leave {thing} alone
  {order} (without|instead of) {othering}|(instead of|rather than) {othering}, {order}

prohibition: |
  <dont> {order}|<dont> {order}|<dont> {order}|never {order}|(<well>|<why>), <dont> {order}
  (you (must not|mustn't|shouldn't|should never|may not|can't|are not allowed to|don't need to
  don't have to|had better not)|(there's|) no need to|I (don't want|forbid|never asked) you to
  (try|remember|be careful|be sure|I told you|I'd ask you) not to|whatever you do, don't
  under no circumstances (should you|)|(make sure|I'd rather) you (don't|never)|let's not|(can
  could|would) you (please|) not|don't you dare|it's not (safe|ok) to|on no account) {order}
  <dont> {order}(,|,|.| or| because) <reason>|<dont> {order}(,|.) <why>
  (avoid|refrain from|no|no more|don't bother|quit|stop|forget about) {ing}
  <dont> {order} (yet|today|under any circumstances|<thanks>)
  {order}(?|,|...) (no, don't|never mind)
  (no one (may|should)|you (may|should|must) never) {order}
  {ing} is (not allowed|off limits|a bad idea|dangerous)
  ({openable} <mustnot> be opened|{device} <mustnot> be (turned|switched) on
  {item} <mustnot> (be (put|left)|go) (in|on) {place})

remark: |
  (did (you|I|anyone|she)|should I|how (do|can|would) (I|you|we)|why (did|would) (you|he|anyone)
  when (did|should) (I|we|they)|is it (safe|ok|bad|hard) to|what happens if (I|you)|who will
  do you know how to|how long does it take to|did you (remember|forget) to|do I need to
  what's the best way to|where (did|should) I|how often do you) {order}(?|)
  (who|have you|has (anyone|he)|why have you) {did}(?|)|(are you|who is|why are you) {ing}(?|)
  <who> (already|just|never||) {did} (yesterday|earlier|last night|this morning|an hour ago)
  <who> (already|just) {did}|(thanks|thank you|sorry) for {ing}
  {ing} (is|was) (hard|fun|a mistake)
  (she|he|they|my dad) (will|might|used to|likes to|is going to) {order}
  I('ll| can| will) {order} myself|(remind me|tell me how|explain how|teach me) to {order}

question: |
  (is|is|was|isn't) {device} (still|already||) (on|off|running|working|plugged in)
  (is|is|was|isn't) {openable} (still|already||) (open|closed|shut|locked)
  (is|are|was) {item} (still||) (on|in|near|under) {place}|why is {place} (still|) <state>
  (do you know|can you tell me|tell me|I wonder|could you say|any idea) (if
  whether) ({place} is <state>|{item} is (in|on) {place})
  (who|did (I|you) leave|who left) {place} <state>
  (where|what|whose|how (old|big|heavy|much)|what color) is {thing}|where's {item}
  (do you know|tell me|can you tell me) where {item} is
  what('s| is) (in|on|inside|under) {place}
  (is|are) there (any|a|enough) {item.bare} (left|(in|on) {place})
  (do we have|have you seen|can you see|do you like|who (bought|made|broke|invented)
  how much did you pay for) {item}
  how many {item.bare}s (are (there|in {place})|do (we|I) (have|need))|does {device} work
  how (does {device} work|do (I|you) (use|fix|clean) {device}|long (does {food} (keep|take)
  should I (cook|bake|boil) {food.bare})|many calories are in {food}|do I make {food.bare})
  (can I (use|swap|freeze)|what goes with|what can I make with|how healthy is) {food.bare}
  (what|when|where|how much|how high) (is|was|will be) my <record> <day>|what's on my <list>
  (how (do|can) I|when (should|can) I|what do I need to|is it possible to|where do I) <errand>
  what('s| is) the (time|date|weather|capital|population|exchange rate|best hotel|traffic
  time zone|plug type|forecast) (like|) (in <city>|) <day>
  do I need (a visa|shots) for <city>
  (what do you (think|know)|can we talk|do you care) about <topic>
  why (was|is) my <account> (declined|blocked|frozen|closed)
  (how are you|who (are|made) you|what's your name|are you (a robot|real|there|ok)|what can you do
  how old are you|do you have (pets|hobbies)|where are you from|what's up|what time is it
  what is (2|12|40) (plus|times) (7|9)|will it rain) <day>
  (when|how often) (should|do) I (change|check|get) (the|my) (oil|tires|car|engine) (checked|)
  how (far is|do I get to|long does it take to get to) <city>
  (has|did) my <record> (come|change)

chatter: |
  (<ask>|<ask>|||) <errand>|(<ask>|||) <errand>|(I (want|need|have|would like) to|) <errand>
  (<ask>|<well>||) <errand> (<thanks>||)
  I (need|want|would like) (to know|help with|) my <record>
  I (lost|forgot|damaged|can't find|have a problem with) my (<account>|<record>)
  I (need|want) (a new <account>|a vacation|a day off|some advice|a raise|an uber|to talk)
  (I|we|my (sister|dad)) (like|love|hate|bought|broke|sold|used to have|dreamt about) {thing}
  {thing} (is|was|looks|seems) (very|really|so|quite||) (nice|new|old|expensive|lovely|ugly|mine
  heavy|great|a gift|beautiful|useful|from <city>)
  (what a (nice|lovely|strange)|nice) {thing.bare}
  {item} (is|was|is usually|has been) (on|in|next to) {place}|there is {item} (on|in) {place}
  {place} (was|is already|is usually|is finally|is now) <state> (yesterday|as it should be|, good|||)
  I'm (off|going|heading|on my way) (to (work|school|bed|the gym|the shops|<city>)|out|home) (now|<day>)
  (I'll be|we'll be|she is) (back|home|late|away) <day>|<person> (likes|loves|hates) {thing}
  leave {thing} (alone|as it is|where it is|be)
  (<dont> (touch|move|use|go near)|stay away from|keep your hands off|hands off|ignore|never mind
  forget about|<dont> worry about) {thing}
  (hello|hi|hey there|good (morning|night|evening|job)|thanks|thank you|bye|goodbye|see you|yes|no
  nope|maybe|ok|sure|never mind|cancel|nothing|do nothing|well done|sorry|wow|hmm|lol|oops
  that's (right|wrong|true|all|funny)|I (don't know|agree|guess so)|nice to meet you
  correct) (robot|my friend|then|a lot|for now|for your help||||)
  (I'm|I am|I feel|you are|she is|that was) (so|a bit|very|not||) (happy|bored|sad|great|late
  funny|clever|back|home|fine|sure|busy|helpful)
  (it's|what) a (lovely|long|rainy|strange) day|(my name is|call me) (anna|bob|dave)
  <who> (went to|lives in|flew to|works in) <city> <day>
  <who> (talked|read a book|had a dream|knows a lot) about <topic>|{noise}|{noise} {noise}

aside: |
  (I|we) (bought|love|just fixed|can't stand) {thing}|{thing} is (new|mine|in the way|a mess)
  (thanks|good job|hello there|that's all|great|I have an idea|one more thing)
  (are you (there|busy|free)|can you (help|hear) me|got a minute|is it late)?|<why>
