# Ways to word a mission. All are model-written. Those of validation and test never train.
# A list is text with `|` between its entries. The first entry under `train` is BabyAI's own.

verbs:  # {a} is the thing, and {b} what it is put next to.
  go to:
    train: >-
      go to {a}|walk to {a}|move to {a}|approach {a}|get to {a}|navigate to {a}|go over to {a}|
      run up to {a}|reach {a}|go and stand by {a}|find {a}|locate {a}|visit {a}|face {a}|
      come to {a}|go towards {a}|move toward {a}|head to {a}|head over to {a}|drive to {a}|
      walk up to {a}|go near {a}|go next to {a}|stand next to {a}|stand in front of {a}|
      get close to {a}|move closer to {a}|hurry to {a}|march to {a}|wander over to {a}|
      advance on {a}|find your way to {a}|look for {a}|search for {a}|seek out {a}|go find {a}|
      arrive at {a}|stop at {a}|end up at {a}|take yourself to {a}|return to {a}|
      walk until you reach {a}|cross over to {a}|steer towards {a}|roll over to {a}|journey to {a}|
      dash to {a}|go and look at {a}|take a walk to {a}|make for {a}|work your way over to {a}|
      set off for {a}|position yourself at {a}|go where {a} is|aim for {a}|continue to {a}|
      rush toward {a}|get yourself over to {a}|go up to {a}|travel to {a}|step up to {a}|
      stroll over to {a}|find a path to {a}|head for {a}|make your way to {a}|proceed to {a}|
      venture toward {a}
    validation: trek to {a}|jog up to {a}|find a route to {a}
    test: >-
      sprint to {a}|make a beeline for {a}|hike over to {a}|stride toward {a}|wend your way to {a}
  pick up:
    train: >-
      pick up {a}|pick {a} up|grab {a}|take {a}|get {a}|lift {a}|fetch {a}|go and get hold of {a}|
      carry {a}|walk over and take {a}|hold {a}|lift up {a}|lift {a} up|take hold of {a}|grasp {a}|
      grip {a}|obtain {a}|acquire {a}|go get {a}|go and grab {a}|find {a} and pick it up|
      go to {a} and take it|take up {a}|raise {a}|hoist {a}|clutch {a}|nab {a}|catch {a}|
      bring me {a}|get me {a}|pickup {a}|pick {a}|secure {a}|recover {a}|claim {a}|procure {a}|
      take {a} in your hands|get your hands on {a}|lift {a} off the floor|grab hold of {a}|
      take possession of {a}|pluck {a}|snag {a}|hold on to {a}|capture {a}|take {a} with you|
      walk to {a} and lift it|pocket {a}|haul up {a}|help yourself to {a}|seize {a}|gather {a}|
      scoop up {a}|take {a} off the ground|collect {a}|snatch up {a}|retrieve {a}|lay hold of {a}
    validation: grab onto {a}|heave {a} up|snap up {a}
    test: swipe {a}|elevate {a}|take custody of {a}|gather up {a}|clasp {a}
  open:
    train: >-
      open {a}|open up {a}|unlock {a}|push open {a}|push {a} open|pull {a} open|get {a} open|
      go and open {a}|find {a} and open it|go to {a} and open it|throw open {a}|open {a} up|
      unbolt {a}|unseal {a}|unbar {a}|make {a} open|toggle {a}|force open {a}|crack {a} open|
      unlock and open {a}|have {a} opened|undo {a}|unclose {a}|open {a} wide|nudge {a} open|
      walk to {a} and unlock it|prop open {a}|reopen {a}|unfasten {a}|slide {a} open|pry open {a}|
      unlatch {a}|swing {a} open|fling open {a}
    validation: unscrew {a}|shove {a} open|wrench open {a}
    test: yank {a} open|unhook {a}|ease open {a}|tug open {a}
  put:
    train: >-
      put {a} {near} {b}|place {a} {near} {b}|move {a} {near} {b}|drop {a} {near} {b}|
      set {a} {near} {b}|set {a} down {near} {b}|put down {a} {near} {b}|leave {a} {near} {b}|
      bring {a} {near} {b}|bring {a} to {b}|carry {a} to {b}|take {a} over to {b}|move {a} to {b}|
      pick up {a} and put it {near} {b}|take {a} and leave it {near} {b}|
      grab {a} and drop it {near} {b}|get {a} and place it {near} {b}|
      find {a} and set it {near} {b}|carry {a} over and put it down {near} {b}|
      position {a} {near} {b}|park {a} {near} {b}|deliver {a} to {b}|shift {a} {near} {b}|
      transfer {a} to a spot {near} {b}|stick {a} {near} {b}|move {a} so that it is {near} {b}|
      make sure {a} ends up {near} {b}|drop off {a} {near} {b}|get {a} {near} {b}|
      transport {a} to {b}|arrange {a} {near} {b}|store {a} {near} {b}|put {near} {b} {a}|
      go to {b} with {a} and drop it there|situate {a} {near} {b}|fetch {a} and bring it to {b}|
      plant {a} {near} {b}|dump {a} {near} {b}|{near} {b} , put {a}|{near} {b} place {a}|
      rest {a} {near} {b}|haul {a} over and unload it {near} {b}|stash {a} {near} {b}|
      deposit {a} {near} {b}|lay {a} down {near} {b}|relocate {a} so it sits {near} {b}
    validation: lug {a} {near} {b}|settle {a} {near} {b}|tuck {a} {near} {b}
    test: >-
      reposition {a} {near} {b}|plop {a} down {near} {b}|drag {a} until it is {near} {b}|
      stow {a} {near} {b}

near:
  train: >-
    next to|beside|by|near|close to|right next to|up against|at the side of|nearby|right by|
    just beside|next door to|near to|against|touching|in the cell next to|together with|
    directly beside|neighboring|at|side by side with|bordering|adjacent to|alongside
  validation: flush against|very close to
  test: adjoining|immediately next to|closely beside

kinds:
  ball:
    train: >-
      ball|sphere|orb|globe|marble|football|basketball|baseball|round thing|round object|bead|
      tennis ball|soccer ball|bouncy ball|circle|balls|golf ball|spherical object|snowball|toy ball|
      volleyball|spheroid|rubber ball|softball|globule|beach ball
    validation: handball|leather ball
    test: netball|fireball|bowling ball
  box:
    train: >-
      box|crate|cube|container|chest|carton|case|bin|block|package|square|cardboard box|trunk|
      cuboid|boxes|wooden crate|square thing|lunchbox|treasure chest|coffer|casket|toy box|parcel|
      toolbox|storage box|shoebox|strongbox|packing crate
    validation: suitcase|moving box
    test: matchbox|hatbox|plywood crate
  key:
    train: >-
      key|keycard|door key|master key|house key|keyring|keys|lock opener|metal key|keychain|passkey|
      spare key|latchkey|skeleton key
    validation: keyfob|brass key
    test: padlock key|car key
  door:
    train: >-
      door|gate|doorway|entrance|portal|hatch|exit|entry|doors|doorframe|wooden door|room door|
      passage|archway|gateway|trapdoor|swinging door|entryway|hatchway|sliding door
    validation: backdoor|iron gate
    test: doorways|entranceway|barn door
  anything:
    train: object|thing|item
    validation: object
    test: object

colors:
  red:
    train: >-
      red|crimson|cherry|maroon|reddish|vermilion|burgundy|carmine|brick - red|cherry red|garnet|
      ruby|blood - red|scarlet|ruddy|rouge|fire - red|scarlet - hued
    validation: rust - red|ruby - tinted
    test: tomato - red|crimson - dyed
  green:
    train: >-
      green|lime|greenish|olive|verdant|mint|viridian|forest green|lime - green|moss|chartreuse|
      jade|grass - green|emerald|leaf - green|emerald - hued
    validation: pine - green|jade - tinted
    test: pea - green|emerald - dyed
  blue:
    train: >-
      blue|azure|navy|bluish|cerulean|cyan|ultramarine|navy blue|ocean - blue|aqua|turquoise|cobalt|
      sea - blue|sapphire|blueish|teal|sky - blue|sapphire - hued
    validation: ice - blue|navy - tinted
    test: midnight - blue|azure - dyed
  purple:
    train: >-
      purple|violet|purplish|magenta|plum|mauve|amethyst|indigo|plum - purple|orchid|fuchsia|lilac|
      grape - purple|lavender|grape|royal - purple|lavender - hued
    validation: berry - purple|mauve - tinted
    test: imperial - purple|violet - dyed
  yellow:
    train: >-
      yellow|gold|yellowish|amber|mustard|blond|canary|saffron|butter - yellow|citrine|ochre|lemon|
      sun - yellow|golden|banana - yellow|golden - hued
    validation: straw - yellow|amber - tinted
    test: corn - yellow|gold - dyed
  grey:
    train: >-
      grey|gray|silver|greyish|grayish|ashen|slate|pewter|steel|ash - grey|smoky|gunmetal|charcoal|
      stone - grey|silvery|graphite|ash|dove - gray|silvery - hued
    validation: cloud - grey|slate - tinted
    test: smoke - gray|silver - dyed

rare_colors:  # Names of which training has no part. They are measured apart.
  red:
    validation: cardinal
    test: russet
  green:
    validation: pistachio
    test: shamrock
  blue:
    validation: denim
    test: cornflower
  purple:
    validation: heather
    test: aubergine
  yellow:
    validation: daffodil
    test: buttercup
  grey:
    validation: cinder
    test: leaden

locations:
  left:
    train: >-
      on your left|to the left|on the left side|left of you|to your left|on the left|at your left|
      on your left - hand side|that is on your left|off to the left|to the left of you|
      you have on your left|located to your left|somewhere on the left|towards the left|
      that is leftward|over on the left flank|that is leftmost|on your left side|
      sitting to your left|placed left of you|by your left shoulder|that lies to the left|
      in the left direction|over to your left|resting on your left|you can find to the left|
      at your left hand|standing leftwards of you
    validation: waiting on your left|along the left edge
    test: situated to your left|off your left elbow|found on the left of where you began
  right:
    train: >-
      on your right|to the right|on the right side|right of you|to your right|on the right|
      at your right|on your right - hand side|that is on your right|off to the right|
      to the right of you|you have on your right|located to your right|somewhere on the right|
      towards the right|that is rightward|over on the right flank|that is rightmost|
      on your right side|sitting to your right|placed right of you|by your right shoulder|
      that lies to the right|in the right direction|over to your right|resting on your right|
      you can find to the right|at your right hand|standing rightwards of you
    validation: waiting on your right|along the right edge
    test: situated to your right|off your right elbow|found on the right of where you began
  front:
    train: >-
      in front of you|ahead|that you are facing|at the front|in front|ahead of you|up ahead|
      before you|that is in front of you|right in front of you|to the front|facing you|
      forward of you|located ahead|somewhere in front|directly ahead|that you see in front of you|
      that is straight ahead|further forward|sitting in front of you|that lies ahead|
      in the forward direction|frontward|straight in front|before your eyes|placed ahead of you|
      in view ahead|you can find up front|forwards|lying ahead of you|out in front of your eyes
    validation: waiting in front of you|somewhere up ahead
    test: situated ahead of you|in front of your nose|found forward of where you began
  behind:
    train: >-
      behind you|at the back|to your rear|in back of you|behind|at your back|that is behind you|
      right behind you|in the rear|to the back|back there|located behind you|somewhere behind|
      directly behind you|that you have your back to|backwards from you|that is at the rear|
      further backward|sitting behind you|that lies behind|in the backward direction|
      over your shoulder|at your heels|placed to your rear|resting at your back|
      you can find in the back|aft of you|lying behind your back|to the rearward of you
    validation: waiting behind you|somewhere back of you
    test: situated to your rear|behind your shoulders|found behind where you began

links:  # {x} is said before {y}. With `_ing` or `_ed`, its verb takes that form.
  and:
    train: >-
      {x} and {y}|{x} , and {y}|{x} and also {y}|{x} , {y}|{x} . also {y}|{x} ; {y}|{x} . {y}|
      both {x} and {y}|{x} and {y} too|{x} as well as {y}|{x} and {y} as well|{x} & {y}|
      {x} and {y} , in any order|{x} , and besides that {y}|{x} and in addition {y}|
      {x} ; moreover {y}|{x} , plus {y}|{x} and furthermore {y}|{x} , also {y}|
      {x} , and similarly {y}|{x} , and while you are at it {y}|{x} along with {y_ing}|
      {x} and {y} , in either order|not only {x} but also {y}|{x} , and separately {y}|
      {x} , and additionally {y}|{x} and likewise {y}
    validation: "{x} , and equally {y}|{x} and , what is more , {y}"
    test: "{x} , and on top of that {y}|{x} and , meanwhile , {y}"
  then:  # {x} is done first.
    train: >-
      {x} , then {y}|{x} then {y}|{x} and then {y}|{x} , and then {y}|first {x} , then {y}|
      {x} . then {y}|{x} and afterwards {y}|{x} . after that , {y}|{x} , and after that {y}|
      {x} . next , {y}|{x} and next {y}|{x} before you {y}|{x} before {y_ing}|after you {x} , {y}|
      after {x_ing} , {y}|once you have {x_ed} , {y}|when you have {x_ed} , {y}|once you {x} , {y}|
      {x} first , and {y} second|first {x} and finally {y}|{x} , followed by {y_ing}|
      {x} , and when that is done , {y}|{x} , and once you are done {y}|having {x_ed} , {y}|
      to start , {x} ; to finish , {y}|{x} and only then {y}|{x} , after which {y}|
      firstly {x} , secondly {y}|{x} , and lastly {y}|{x} first , then {y}|as soon as you {x} , {y}|
      {x} ; afterward , {y}|initially {x} , and eventually {y}|{x} ahead of {y_ing}|
      start with {x_ing} and end by {y_ing}|{x} . with that done , {y}|after you have {x_ed} , {y}|
      {x} , and subsequently {y}|start by {x_ing} , and later {y}|{x} , later {y}|
      {x} , and from there {y}|{x} and go on to {y}|{x} , and once that is over {y}|
      upon {x_ing} , {y}|{x} , and in the end {y}|first of all {x} , and last of all {y}|
      {x} , and when you finish {y}|{x} and thereupon {y}|step one : {x} . step two : {y}|
      {x} , and after this {y}|{x} , and follow it by {y_ing}|to begin with {x} , then {y}|
      {x} previous to {y_ing}|when you are done {x_ing} , {y}|{x} , and thereafter {y}|
      begin by {x_ing} , and following that {y}
    validation: "{x} , and after doing so {y}|commence by {x_ing} , then {y}"
    test: >-
      {x} , and ultimately {y}|as a first step {x} , and as a second {y}|
      directly after {x_ing} , {y}
  after:  # {y} is done first.
    train: >-
      {x} after you {y}|{x} after {y_ing}|{x} after you have {y_ed}|{x} once you have {y_ed}|
      {x} once you {y}|{x} , but first {y}|{x} , but only after you {y}|before you {x} , {y}|
      before {x_ing} , {y}|{x} when you have {y_ed}|{x} , but before that {y}|
      {x} , having first {y_ed}|{x} only after {y_ing}|{x} , but {y} first|
      before you {x} , first {y}|{x} . before doing so , {y}|{x} , but beforehand {y}|
      {x} , but not before you {y}|{x} after first {y_ing}|{x} as soon as you {y}|
      ahead of {x_ing} , {y}|{x} , but wait until you have {y_ed}|{x} once you are done {y_ing}|
      in advance of {x_ing} , {y}|{x} , provided you have first {y_ed}|
      {x} , yet earlier than that {y}|{x} , but earlier {y}|{x} , having previously {y_ed}|
      {x} , though you must first {y}|{x} , but start by {y_ing}|{x} , but begin with {y_ing}|
      {x} only if you have {y_ed}|{x} when you are finished {y_ing}|{x} following {y_ing}|
      {x} , however first {y}|previous to {x_ing} , {y}|{x} , but not until you {y}|
      {x} last , and {y} first|before {x_ing} you have to {y}|{x} upon {y_ing}|
      {x} , although you should {y} beforehand|preceding {x_ing} , {y}|
      {x} the moment you have {y_ed}|{x} , though only when you have already {y_ed}|
      prior to {x_ing} , {y}
    validation: "{x} just after {y_ing}|before you try to {x} , {y}"
    test: >-
      {x} , but to begin with {y}|{x} immediately after you have {y_ed}|
      shortly before {x_ing} , {y}

# The rest has no split.

inflections: >-
  go going gone|walk walking walked|move moving moved|get getting got|reach reaching reached|
  find finding found|approach approaching approached|pick picking picked|grab grabbing grabbed|
  take taking taken|lift lifting lifted|fetch fetching fetched|open opening opened|
  unlock unlocking unlocked|put putting put|place placing placed|drop dropping dropped|
  set setting set|bring bringing brought|carry carrying carried|leave leaving left|
  head heading headed|visit visiting visited|push pushing pushed|hold holding held|
  travel travelling travelled|step stepping stepped|stroll strolling strolled|seize seizing seized|
  gather gathering gathered|scoop scooping scooped|unfasten unfastening unfastened|
  slide sliding slid|pry prying pried|rest resting rested|haul hauling hauled|
  stash stashing stashed|make making made|proceed proceeding proceeded|venture venturing ventured|
  collect collecting collected|snatch snatching snatched|retrieve retrieving retrieved|
  lay laying laid|unlatch unlatching unlatched|swing swinging swung|fling flinging flung|
  deposit depositing deposited|relocate relocating relocated|trek trekking trekked|
  jog jogging jogged|heave heaving heaved|snap snapping snapped|unscrew unscrewing unscrewed|
  shove shoving shoved|wrench wrenching wrenched|lug lugging lugged|settle settling settled|
  tuck tucking tucked|sprint sprinting sprinted|hike hiking hiked|stride striding stridden|
  wend wending wended|swipe swiping swiped|elevate elevating elevated|clasp clasping clasped|
  yank yanking yanked|unhook unhooking unhooked|ease easing eased|tug tugging tugged|
  reposition repositioning repositioned|plop plopping plopped|drag dragging dragged|
  stow stowing stowed

articles: the|the|the|a|a|an|any|that|some|this|one|the nearest|my|

adjectives: >-
  small|big|little|large|shiny|nice|old|closest|plain|heavy|nearby|single|usual|tiny|plastic|wooden|
  metal|glass|iron|paper|cloth|toy|spare|garden|play|wide|narrow|tall|round|shipping|folding|
  rolling|new|dusty|sturdy|lost|special|ordinary|little old|office

shades: >-
  {c} - colored|{c} coloured|dark {c}|bright {c}|light {c}|deep {c}|pale {c}|{c} - toned|
  {c} - tinged|{c} - painted|{c} - looking|vivid {c}|{c} - ish|{c} - hued|{c} - shaded

colors_after: >-
  that is {c}|which is {c}|colored {c}|painted {c}|in {c}|of {c} colour|with a {c} hue|
  in a shade of {c}

openings: >-
  please|please ,|now|can you|could you|could you please|would you|will you|kindly|robot ,|hey ,|
  hey robot ,|ok ,|i want you to|i need you to|i ' d like you to|you should|you must|you need to|
  your task is to|your job is to|try to|just|go ahead and|let ' s|be sure to|make sure you|
  don ' t forget to|remember to|it is time to|hello !|the goal is to|quickly|would you mind if you|
  why don ' t you|all you have to do is

closings: >-
  .|.|.|!|?|please|, please|for me|now|, thanks|. thank you|right now|if you can|quickly|, ok ?

prohibitions: >-
  don ' t|do not|never|dont|please don ' t|you must not|you should not|you shouldn ' t|avoid|
  no need to|stop trying to|you may not|be careful not to|try not to|refuse to|you cannot|
  it is forbidden to|under no circumstances|i don ' t want you to|do not ever|make sure you never

other_actions: >-
  kick {a}|throw {a}|close {a}|shut {a}|lock {a}|break {a}|paint {a}|eat {a}|destroy {a}|burn {a}|
  clean {a}|wash {a}|count {a}|hide {a}|smash {a}|sell {a}|buy {a}|draw {a}|describe {a}|repair {a}|
  fix {a}|cut {a}|turn on {a}|turn off {a}|jump over {a}|sit on {a}|bounce {a}|knock on {a}|
  ignore {a}|avoid {a}|stay away from {a}|run away from {a}|weigh {a}|measure {a}|photograph {a}|
  drop {a}|put down {a}|polish {a}|order {a}|cook {a}|play {a}|call {a}|delete {a}|cancel {a}|
  book {a}|pay {a}|send {a}|read {a}|write {a}|slam {a}|go away from {a}|rotate {a}|
  put {a} inside the box|put {a} in the chest|put {a} on top of the box|put {a} under the ball|
  dance|sing|jump|wait|turn around|sleep|stop|shut down|sit down|spin|go home|go left|turn right

other_things: >-
  banana|apple|chair|table|sofa|bed|cup|mug|plate|knife|spoon|bottle|phone|laptop|book|pen|lamp|
  television|fridge|oven|sink|towel|shoe|hat|coat|dog|cat|bird|horse|elephant|car|bicycle|train|
  tree|flower|rock|sword|hammer|ladder|rope|guitar|pizza|sandwich|coffee|milk|water|kitchen|
  bathroom|garden|store|school|office|airport|beach|moon|paris|london|doctor|mother|friend|kids|
  window|wall|ceiling|floor|stairs|mirror|clock|pillow|newspaper|letter|email|money|account|website|
  app|song|music|movie|alarm|timer|meeting|flight|hotel|restaurant|groceries|laundry|weather|news|
  list|calendar|card|bill|tax|recipe|dinner|taxi|dragon|monster|robot|person|pace|triangle|star|
  coin|umbrella|camera|wallet|medicine|message|reminder|picture|bank|job|conversation
other_colors: pink|orange|black|white|brown|beige|striped|transparent|rainbow|tan

remarks: >-
  where is {a} ?|is {a} here ?|is there {a} ?|what is {a} ?|what colour is {a} ?|is {a} open ?|
  is {a} locked ?|can you see {a} ?|do you have {a} ?|do you like {a} ?|how far is {a} ?|
  who moved {a} ?|did you pick up {a} ?|did you open {a} ?|have you found {a} ?|who opened {a} ?|
  why did you go to {a} ?|is {a} next to {b} ?|how many are like {a} ?|how much is {a} ?|
  how do i get to {a} ?|what should i do with {a} ?|when does {a} open ?|tell me about {a}|
  {a} is nice|{a} is next to {b}|{a} is open|{a} is heavy|{a} was here yesterday|i like {a}|
  i lost {a}|i picked up {a}|i went to {a}|i opened {a}|she put {a} next to {b}|he took {a}|
  there is {a}|that is {a}|we have {a}|{a}|{a} and {b}|i think {a} is broken|thanks for {a}|
  i will get {a} myself|what is the status of {a}|how long does {a} take|i need help with {a}|
  what do you know about {a}|are you near {a} ?|my friend has {a}|which one is {a} ?|hello|hi there|
  good morning|goodbye|thank you|thanks a lot|well done|how are you ?|who are you ?|
  what is your name ?|what time is it ?|what can you do ?|tell me a joke|nice weather today|
  i am tired|never mind|yes|no|maybe|ok|hmm|that was wrong|i love you|what is two plus two ?|
  how old are you ?|will it rain tomorrow ?|see you later|i have no idea|sorry about that|
  what is the meaning of life ?|how do you say hello in french|it is a long way|asdf qwerty|
  lorem ipsum dolor|1 2 3|? ? ?|go|pick up|open|put|go to|red|left|and then|please|help

fillers: >-
  um|uh|just|really|simply|actually|carefully|gently|slowly|perhaps|indeed|well|so|quite|kindly|,|
  still|somehow|maybe|exactly|please
