# What a command can ask for, and how people word it. The wordings are model-written, in the
# notation that phrases.yaml explains.
#
# share: how often it is drawn
# kinds: those of its objects x, y, z and w, from things.py
# orders: wordings that can follow "please" or "never"
# hints: whole sentences that ask for the same in another way

- goal: "HOLDS_RH(character, {x})"
  share: 9
  kinds: item
  orders: |
    <take> {x}|<take> {x}|<take> {x}|pick {x} up|(bring|get|fetch|hand|give|pass) me {x}
    (bring|hand|pass) {x} (to me|to me|here|over|over here|back to me|over to me)
    hold on to {x}|take {x} with you
  hints: |
    <want> {x}|(can|could) I have {x}|I could use {x}|{x}, (bring|give|hand) {x.it} to me
    {x} is what I need|I (want|need) {x}|I'm going to need {x}|{x} would (be useful|come in handy)
    I (can't|cannot) reach {x}(,|.) (get|grab|pass me) {x.it}|I could (really|) do with {x}
    (how about|any chance of) (passing|handing|getting|bringing) me {x}|{x}, please
    I (need|want|forgot|left) {x}(,|.|) (can you|please|go|) (get|bring|fetch) {x.it} (for me|here|)
    {x} (needs picking up|<must> picked up|fell, pick {x.it} up)|I'd like (to have|you to hold) {x}
    <dont> (leave {x} behind|forget {x}|go without {x})
    (I|we|<person>|) (can't|won't|won't be able to) <activity> without {x}
    I (can't|won't|'m not supposed to) <activity> (until|unless) I (have|get) {x}
    (if only|I wish) I had {x} (here|with me|right now||)|(it would|it'd) help to have {x}
    (I|we) (need|could use|will want|'ll need|require) {x} (to|so I can|if I am to) <activity>
    (might|may|can|could) I (trouble you for|ask you for|borrow|see|get) {x}|I'm (dying|longing) for {x}
    {x} would (really|) (help|be (handy|lovely|just the thing|nice)) (right now|about now|here||)
    (all|what) I (need|want) (now|) is {x}|(I|this job) (fancy|feel like|calls for) {x}
    (I'm|I am) (lost|stuck|useless) without {x}|{x} is (out of (my|) reach|too (high|far) for me)

- goal: "HOLDS_RH(character, {x})"
  share: 5
  kinds: item place
  orders: |
    (<take>|<take>|remove|bring me) {x} (<from>|<from>|on|in|<near>) {y}
    (<go>|turn to|face) {y}<then><take> {x}|(get|take) {x} out of {y}
    (bring|get|fetch|pass) me {x} (that is|that's|which is|) (on|in|<near>) {y}
  hints: |
    (there is|there's|you'll find|I left|I can see) {x} (on|in|by) {y}(,|.) (<take> {x.it}
    (can you|please|) (bring|get|fetch) {x.it} (here|to me|for me))
    I need {x}(,|.|) (get|take|fetch) {x.it} from {y}|{x} is (on|in) {y}(,|.) <take> {x.it}
    {x} (should be|must be|is probably|might be) (somewhere|) (on|in|<near>) {y}(,|.) (go (and|)|) <take> {x.it}

- goal: "HOLDS_RH(character, {x})"
  share: 1
  kinds: item
  orders: |
    (find|look for|locate|<go>|search for) {x}<then>(pick {x.it} up|<take> {x.it}
    bring {x.it} (to me|here))

- goal: "ON({x}, {y})"
  share: 9
  kinds: item surface
  orders: |
    <put> {x} <on> {y}|<put> {x} <on> {y}|<put> {x} <on> {y}|<carry> {x} (|over|back) to {y}
    (hang|rest|stack|stand|sit) {x} on {y}|(put|set|lay) {x} down (on|at) {y}
  hints: |
    <want> {x} on {y}|{x} (<must>|belongs|goes|can go|should go) on {y}|{x} on {y}|{x.bare} on {y}
    <check> {x} (is|ends up) on {y}|on {y}, <put> {x}|{y} is where {x} (goes|belongs)
    {x} (<must>|can be) (put|placed|moved|left) on {y}|(find|see) {x}(,|?) <put> {x.it} on {y}
    {x} (would (be|look) (better|nice)|is better off|lives|ought to go|is meant to go) on {y}
    the (place|spot) for {x} is (on|) {y}|{y} (needs|could use) {x} on {y.it}

- goal: "INSIDE({x}, {y})"
  share: 9
  kinds: item container
  orders: |
    <stow> {x} <in> {y}|<stow> {x} <in> {y}|<stow> {x} <in> {y}|<carry> {x} (|back) to {y}
  hints: |
    <want> {x} in {y}|{x} (<must>|belongs|goes|can go|should go) (in|inside) {y}
    <check> {x} (is|ends up|gets) in {y}|{x} (in|into) {y}|{x.bare} in {y}
    (in|into) {y} with {x}|{y} is where {x} (goes|belongs)
    {x} (<must>|can be) (put|placed|kept|stored) in {y}|{x} (needs|has) to go (in|into) {y}
    {x} (would be (better|safer)|is better off|lives|ought to go|is meant to go) in {y}
    {x} (will (spoil|get lost|break) (out here|there)|is (in the way|still out)), <stow> {x.it} in {y}

- goal: "ON({x}, {y})"
  share: 5
  kinds: item surface place
  orders: |
    <take> {x} (<from> {z}|on {z}|)<then><put> {x.it} <on> {y}
    <take> {x}<then>(<put> {x.it} <on>|<carry> {x.it} to) {y}
    <carry> {x} <from> {z} (to|to|over to|<on>) {y}
    <put> {x} (from|that is on|that's in|<near>) {z} <on> {y}
    <put> {x} <on> {y}(,||) <near> {z}|<carry> {x} to {y} <near> {z}
    (<go> {z}, |)<take> {x}, <go> {y}<then><put> {x.it} (there|on {y.it})
    pick {x} up (from {z}|)(,| and) <carry> {x.it} (over|) to {y}(| and <put> {x.it} (there|down))
    <put> {x} (on|in|<near>) {z} (on|onto) {y}|<put> {x} <near> {z} on {y}
    <take> {x} <from> {z}(,| and|, then) <put> (the|) {x.bare} <on> {y}
    <take> {x} <from> {z} to <put> ({x.it}|) <on> {y}|<take> {x}<then><put> <on> {y}
  hints: |
    {x} is (on|in|by) {z}(,|.) <put> {x.it} <on> {y}
    (there is|you'll find|I left) {x} (on|by) {z}(,|.) <put> {x.it} <on> {y}
    <dont> leave {x} (on|in) {z}, <put> {x.it} <on> {y}
    <put> {x} <on> {y}(, not on| instead of| rather than) {z}
    <put> {x} <on> {z}(,|...) (no|no wait|sorry|I mean|actually) on {y}

- goal: "INSIDE({x}, {y})"
  share: 5
  kinds: item container place
  orders: |
    <take> {x} (<from> {z}|on {z}|)<then><put> {x.it} <in> {y}
    <take> {x}<then>(<put> {x.it} <in>|<carry> {x.it} to) {y}
    <carry> {x} <from> {z} (to|to|over to|<in>) {y}
    <put> {x} (from|that is on|that's in|<near>) {z} <in> {y}
    <put> {x} <in> {y}(,||) <near> {z}|<carry> {x} to {y} <near> {z}
    (<go> {z}, |)<take> {x}, <go> {y}<then><put> {x.it} (there|in {y.it})
    pick {x} up (from {z}|)(,| and) <carry> {x.it} (over|) to {y} and <put> {x.it} (inside|in)
    <put> {x} (on|<near>) {z} (in|into) {y}
    <take> {x} <from> {z}(,| and|, then) <put> (the|) {x.bare} <in> {y}
    <take> {x} <from> {z} to <put> ({x.it}|) <in> {y}|<take> {x}<then><put> <in> {y}
  hints: |
    {x} is (on|in|by) {z}(,|.) <put> {x.it} <in> {y}
    (there is|you'll find|I left) {x} (on|by) {z}(,|.) <put> {x.it} <in> {y}
    <dont> leave {x} (on|in) {z}, <put> {x.it} <in> {y}
    <put> {x} <in> {y}(, not in| instead of| rather than) {z}
    <put> {x} <in> {z}(,|...) (no|no wait|sorry|I mean|actually) in {y}

- goal: "ON({x}, {y}); ON({z}, {y})"
  share: 1.2
  kinds: item surface item
  orders: |
    <put> (|both) {x} and {z} <on> {y}|<carry> {x} and {z} to {y}
    <take> {x} and {z}<then><put> (them|both) <on> {y}
    <put> {x} <on> {y}(, and| along with| together with) {z} (too||)

- goal: "INSIDE({x}, {y}); INSIDE({z}, {y})"
  share: 1.2
  kinds: item container item
  orders: |
    <put> (|both) {x} and {z} <in> {y}|<carry> {x} and {z} to {y}
    <take> {x} and {z}<then><put> (them|both) <in> {y}
    <put> {x} <in> {y}(, and| along with| together with) {z} (too||)

- goal: "ON({x}, {y}); INSIDE({z}, {w})"
  share: 1
  kinds: item surface item container
  orders: "<put> {x} <on> {y}(,||) and {z} <in> {w}|<put> {z} <in> {w}(,||) and {x} <on> {y}"
  hints: "{x.bare} on {y}(,| and|, then) {z.bare} in {w}|{z.bare} in {w}(,| and|, then) {x.bare} on {y}"

- goal: "ON({x}, {y}); HOLDS_RH(character, {z})"
  share: 0.6
  kinds: item surface item
  orders: "<put> {x} <on> {y}<then>(bring (back|me|over)|<take>|come back with) {z}"

- goal: "ON({x}, {y}); OFF({z})"
  share: 0.3
  kinds: item surface device
  orders: "(get|have) {x} on {y} and {z} (switched|turned|) off"
  hints: "<want> ({x} on {y} and {z} (switched|turned|) off|{z} (switched|turned|) off and {x} on {y})"

- goal: "CLOSED({x}); ON({y})"
  share: 0.3
  kinds: openable device
  orders: "(get|have) {x} (closed|shut) and {y} (on|running)"
  hints: "<want> ({x} (closed|shut) and {y} (on|running)|{y} (switched|) on and {x} (closed|shut))"

- goal: "ON({x}, {y})"
  share: 0.4
  kinds: item seat
  orders: "<put> {x} in {y}"

- goal: "CLOSE({x}, {y})"
  share: 1.2
  kinds: item place
  orders: "<put> {x} (next to|beside|near|by|close to) {y}"

- goal: "INSIDE({x}, {y})"
  share: 1
  kinds: item room
  orders: "<carry> {x} (to|into) {y}|<stow> {x} in {y}"

- goal: "INSIDE({x}, {y})"
  share: 1
  kinds: item bin
  orders: |
    (throw|toss|chuck|dump) {x} (away|out||) (in|into) {y}
    (throw away|discard|get rid of|throw out|dispose of) {x} (in {y}||)|throw {x} (away|out)

- goal: "INSIDE({x}, {y}); CLOSED({y})"
  share: 1.2
  kinds: item cupboard
  orders: |
    (<open> {y}, <put> {x} (inside|in|in {y.it})|<stow> {x} <in> {y}
    <stow> {x} <in> {y})<then><close> ({y.it}|{y.it}|{y}|the door) (again|afterwards|||)

- goal: "INSIDE({x}, {y}); OPEN({y})"
  share: 0.8
  kinds: item cupboard
  orders: "<open> {y}<then><put> {x} (inside|in|in {y.it}|in there|into {y.it})"

- goal: "INSIDE({x}, {y}); ON({y})"
  share: 0.8
  kinds: item machine
  orders: "<stow> {x} <in> {y}<then>(<flip> {y.it} on|(start|run) {y.it}|<start> {y})"

- goal: "HOLDS_RH(character, {x}); CLOSED({y})"
  share: 0.5
  kinds: item cupboard
  orders: "<take> {x} (from|out of) {y}<then><close> ({y.it}|{y})"

- goal: "HOLDS_RH(character, {x}); OPEN({y})"
  share: 0.5
  kinds: item cupboard
  orders: "<open> {y}<then>(<take>|take out) {x}"

- goal: "OPEN({x})"
  share: 6
  kinds: openable
  orders: |
    <open> {x}|<open> {x}|<open> {x}|<open> {x}|open {x} up
    (pull|push|swing|slide|get|leave|keep|prop) {x} open
  hints: |
    <want> {x} (open|opened)|{x} <must> (open|opened)|<check> {x} is open|{x} needs opening
    <dont> (leave|keep) {x} (closed|shut)|{x} <mustnt> (closed|shut)
    I don't want {x} (closed|shut)|{x} is (still|) (closed|shut)(,|.) (open {x.it}|<fix>)
    (see|find|<go>) {x}(,|?| and) open {x.it}|(can|could) {x} be opened|{x}, <want> {x.it} open
    (it would be|it'd be) (nice|better|good) (if {x} was|to have {x}|with {x}) open
    (why not|best to|you'd better) have {x} open|{x} could (use|do with) opening
    I (can't|need to) get (into|in) {x}(,|.) open {x.it}|I wish {x} (was|were) open
    <noticed> {x} is still (closed|shut) (and|, and|, so) I (can't|need to) (get in|get out|see|breathe)
    I('d love| want| would like) to (see (out|outside|the view|inside)|get (in|out|through)) but {x} is (shut
    closed|in the way)|I can't (get (in|out|past|at anything)|see (out|in)) (with|while) {x} (closed|shut)
    (if only|it would help if) {x} (was|were) open|my hands are full and {x} is (closed|shut)
    I (need|want) to (see|look) inside {x}|{x} has been (shut|closed) (too long|all day)

- goal: "CLOSED({x})"
  share: 7
  kinds: openable
  orders: |
    <close> {x}|<close> {x}|<close> {x}|<close> {x}|close {x} up
    (pull|push|swing|slide|get|leave|keep) {x} (shut|closed)
  hints: |
    <want> {x} (closed|shut)|{x} <must> (closed|shut)|<check> {x} (is|stays) (closed|shut)
    <dont> (leave|keep) {x} (open|open|ajar|wide open)|<dont> (leave {x}|let {x} stay) open
    {x} <mustnt> (left|) open|{x} needs closing|I don't want {x} (left|) open
    <check> {x} (isn't|is not) (left|) open
    ({x} is (still|)|(I|you|someone) left {x}) open(,|.) (<close> {x.it}|<fix>)
    (see|find|<go>) {x}(,|?| and) <close> {x.it}|is {x} open? if so, <close> {x.it}
    (can|could) {x} be (closed|shut)|{x}, <want> {x.it} (closed|shut)
    (it would be|it'd be) (nice|better|good) (if {x} was|to have {x}|with {x}) (closed|shut)
    (why not|best to|you'd better) have {x} (closed|shut)|I wish {x} (was|were) (closed|shut)
    ((I|you|someone) left {x} open|(I|you) forgot to close {x}) (again||)
    {x} (has been open (too long|all day)|is hanging open|could (use|do with) closing)
    I'm (done|finished) with {x}(,|.) (you can|) <close> {x.it}|(pull|push) {x} to
    <noticed> {x} is (still|still||) <ajar> <bother>|<noticed> {x} is still <ajar> <bother>
    <noticed> (someone|somebody|<person>|I|you) (has left|left|keeps leaving) {x} <ajar> <bother>
    I can't <activity> with {x} <ajar>|(if only|I'd feel (better|safer) if) {x} (was|were) (closed|shut)
    (the (cat|dog|cold|heat|flies|baby|smell)) (will|could|might) get (in|out) with {x} <ajar>

- goal: "ON({x})"
  share: 8
  kinds: device
  orders: |
    <start> {x}|<start> {x}|<start> {x}|<flip> {x} (back|||) on|<flip> {x} on
    get {x} (going|running|started)|(leave|keep) {x} (on|running)|put on {x}
  hints: |
    <want> {x} (on|turned on|switched on|running)|{x} <must> (on|switched on|running)
    <check> {x} is (on|running)|<dont> (leave|keep) {x} (switched|turned||) off|{x.bare} on
    {x} <mustnt> off|{x} is (still|) off(,|.) (<flip> {x.it} on|start {x.it}|<fix>)
    (see|find|<go>) {x}(,|?| and) <flip> {x.it} on|{x} needs (turning|switching) on
    (can|could) {x} be (turned|switched) on|{x}, <want> {x.it} on
    (it would be|it'd be) (nice|better|good) (if {x} was|to have {x}|with {x}) on
    (why not|best to|you'd better) have {x} on|I wish {x} (was|were) on
    (I|we) could (do with|use) {x} on|(I|you) forgot to <start> {x}|I'm about to use {x}, start {x.it}
    <noticed> {x} (is still off|isn't on yet|is just sitting there|hasn't been started) (and <reason>|)
    <reason> (and|but) {x} (is (still|) off|isn't (on|running)|is (doing nothing|idle|sitting idle))
    I can't <activity> (with {x} off|without {x} on|until {x} is on)|(if only) {x} (was|were) <going>
    (it's|it is) (about|high|) time {x} (was|went) on|(having|) {x} on would (help|be (nice|lovely))

- goal: "OFF({x})"
  share: 9
  kinds: device
  orders: |
    <stop> {x}|<stop> {x}|<stop> {x}|(<flip>|shut) {x} (back|||) off|<flip> {x} off
    (shut|power) {x} down|(leave|keep) {x} off|cut the power to {x}
  hints: |
    <want> {x} (off|turned off|switched off)|{x} <must> (off|turned off|switched off)
    <check> {x} (is off|isn't on|is not left on|isn't running)|{x.bare} off
    <dont> (leave|keep) {x} (on|on|running|switched on)|<dont> leave {x} (on|running)
    {x} <mustnt> (left|) (on|running)|I don't (want|need) {x} on (anymore||)
    ({x} is (still|)|(I|you|someone) left {x}) (on|running)(,|.) (<flip> {x.it} off|<fix>)
    (I'm (done|finished) with|nobody is using|see|<go>) {x}, (<flip> {x.it} off|stop {x.it})
    is {x} (still|) on? (if so,|then|) <flip> {x.it} off|{x} needs (turning|switching) off
    (can|could) {x} be (turned|switched) off|{x}, <want> {x.it} off
    (it would be|it'd be) (nice|better|good) (if {x} was|to have {x}|with {x}) off
    (why not|best to|you'd better) have {x} off|<dont> let {x} (stay on|keep running)
    I can't (sleep|think|hear you) with {x} (on|running)|no more {x.bare}
    ((I|you|someone) left {x} (on|running)|(I|you) forgot to <stop> {x}) (again||)
    {x} (has been (on|running) (too long|all day|long enough)|is wasting (power|electricity))
    (there's no need for {x} to be|nobody needs {x}|we don't need {x}|no point having {x}) on
    I wish {x} (was|were) off|(nobody is|I'm not|we're not) (using|watching) {x} (anymore|any more)
    <noticed> {x} is still <going> <bother>|<noticed> {x} is still <going> <bother>
    <noticed> (someone|somebody|<person>|I|you) (has left|left|keeps leaving) {x} <going> <bother>
    I can't <activity> (with {x}|while {x} is) <going>|{x} has been <going> (for hours|since noon|all night)
    (if only|I'd (feel better|be happier) if) {x} (was|were) off|I'm (sick|tired) of {x} <going>

- goal: "ON({x}); ON({y})"
  share: 0.7
  kinds: device device
  orders: "<start> (both|||) {x} and {y}|<start> {x}(, and| as well as) {y} (too||)"

- goal: "OFF({x}); OFF({y})"
  share: 0.7
  kinds: device device
  orders: "<stop> (both|||) {x} and {y}|<stop> {x}(, and| as well as) {y} (too||)"

- goal: "OPEN({x}); OPEN({y})"
  share: 0.7
  kinds: openable openable
  orders: "<open> (both|||) {x} and {y}|<open> {x}(, and| as well as) {y} (too||)"

- goal: "CLOSED({x}); CLOSED({y})"
  share: 0.7
  kinds: openable openable
  orders: "<close> (both|||) {x} and {y}|<close> {x}(, and| as well as) {y} (too||)"

- goal: "ON({x})"
  share: 0.6
  kinds: device device
  orders: "<start> {x}(, not| but not|, and not| instead of| rather than) {y}"
  hints: "not {y}, <start> {x}|<start> {y}(,|...) (no|no wait|sorry|I mean) {x}"

- goal: "OFF({x})"
  share: 0.6
  kinds: device device
  orders: "<stop> {x}(, not| but not|, and not| instead of| rather than) {y}"
  hints: "not {y}, <stop> {x}|<stop> {y}(,|...) (no|no wait|sorry|I mean) {x}"

- goal: "OPEN({x})"
  share: 0.6
  kinds: openable openable
  orders: "<open> {x}(, not| but not|, and not| instead of| rather than) {y}"
  hints: "not {y}, <open> {x}|<open> {y}(,|...) (no|no wait|sorry|I mean) {x}"

- goal: "HOLDS_RH(character, {x})"
  share: 0.6
  kinds: item item
  orders: "<take> {x}(, not| but not|, and not| instead of| rather than) {y}"
  hints: "not {y}, <take> {x}|<take> {y}(,|...) (no|no wait|sorry|I mean) {x}"

- goal: "CLOSED({x})"
  share: 0.6
  kinds: openable openable
  orders: "<close> {x}(, not| but not|, and not| instead of| rather than) {y}"
  hints: "not {y}, <close> {x}|<close> {y}(,|...) (no|no wait|sorry|I mean) {x}"

- goal: "ON({x}); OFF({y})"
  share: 0.6
  kinds: device device
  orders: "(turn|switch) ({x} on and {y} off|{y} off and {x} on|on {x} and off {y})"

- goal: "ON({x})"
  share: 1.8
  kinds: light
  orders: "light (up|) {x}|<start> {x}|<start> {x}|<flip> {x} on"
  hints: |
    (it's|it is) <very> (dark|dark|dim|gloomy|pitch black) <here>
    (it's|it is) <very> (dark|dim) <here>, (<fix>|I can't (see|read))
    (<want>|give me|we could (use|do with)|how about) (some|more|a bit of|a little) light <here>
    I (can't|can hardly|can barely) see (a thing|anything|my book|what I'm doing) <here>
    (light up|brighten) the room|(it is|it's) too dark <here> to <activity>|make it brighter <here>

- goal: "OFF({x})"
  share: 1
  kinds: light
  orders: "(turn out|put out|douse|cut|kill) {x}|(turn|put) {x} out"
  hints: |
    {x} is (<very> bright|hurting my eyes|keeping me (awake|up)|in my eyes|blinding me)
    (make it|I want it|I'd like it) dark <here>|{x.bare} out|(it's|it is) too bright <here>

- goal: "OFF({x})"
  share: 0.7
  kinds: player
  orders: "(silence|quiet) {x}"
  hints: |
    {x} is (<very> (loud|noisy)|annoying me|giving me a headache|driving me (mad|crazy))
    {x} is (distracting me|keeping me awake|getting on my nerves|bothering me)
    (that's|I've had) enough (of {x}|{x.bare}) (for (today|now)||)|nobody is (watching|listening to) {x}

- goal: "ON({x})"
  share: 0.3
  kinds: screen
  orders: "<start> {x}"
  hints: "(I (want|would like) to|let's) (watch|see) (the news|a movie|my show|the game|some {x.bare})"

- goal: "ON({x})"
  share: 0.2
  kinds: player
  orders: "<start> {x}"
  hints: "(some|a bit of|a little) {x.bare} would be (nice|lovely|good)|I feel like (some|a bit of) {x.bare}"

- goal: "ON({x})"
  share: 0.2
  kinds: stereo
  orders: "<start> {x}"
  hints: "(<want>|I feel like|how about|I'd like to (hear|listen to)) some music"

- goal: "ON({x})"
  share: 0.5
  kinds: heater
  orders: "<start> {x}"
  hints: "(I'm|it's|it is|I feel) <very> (freezing|cold|chilly) <here>|warm (the room|this place) up"

- goal: "ON({x})"
  share: 0.4
  kinds: fan
  orders: "<start> {x}"
  hints: "(I'm|it's|it is) <very> (boiling|hot|warm|sweltering) <here>|cool (the room|me) down"

- goal: "OPEN({x})"
  share: 0.5
  kinds: window
  orders: "crack {x}"
  hints: |
    (let in|<want>|(we|this room) could (use|do with)|how about) some (fresh|) air <here>
    (it's|it is) <very> (stuffy|smoky) <here>|air (out|) the room

- goal: "CLOSED({x})"
  share: 0.6
  kinds: draughty
  orders: "<close> {x}"
  hints: |
    (there's a (cold|) (draft|draught|breeze)|(rain|noise|cold air) is coming (in|)) (from|through) {x}
    {x} is letting (the (cold|rain|noise|flies) in|the (heat|warmth) out)

- goal: "CLOSED({x})"
  share: 0.2
  kinds: curtain
  orders: "(draw|lower|pull down) {x}"

- goal: "OPEN({x})"
  share: 0.1
  kinds: curtain
  orders: "(draw back|raise|pull up) {x}"

- goal: "OFF({x})"
  share: 0.5
  kinds: tap
  orders: "<stop> {x}"
  hints: "{x} is (dripping|still running|wasting water)(, <fix>|)|<dont> let {x} (run|drip)"

- goal: "PLUGGED_IN({x})"
  share: 1.2
  kinds: gadget
  orders: "plug in {x}|plug {x} (back||) in|(connect|hook up) {x}"
  hints: "{x} <must> plugged in|<dont> leave {x} unplugged"

- goal: "PLUGGED_OUT({x})"
  share: 1.2
  kinds: gadget
  orders: "unplug {x}|unplug {x}|disconnect {x}|plug out {x}|pull the plug (on|of) {x}"
  hints: "{x} <must> unplugged|<dont> leave {x} plugged in"

- goal: "PLUGGED_IN({x}); ON({x})"
  share: 0.4
  kinds: gadget
  orders: "plug in {x}<then><flip> {x.it} on"

- goal: "PLUGGED_OUT({x}); OFF({x})"
  share: 0.4
  kinds: gadget
  orders: "<stop> {x}<then>unplug {x.it}"

- goal: "CLEAN({x})"
  share: 2
  kinds: washable
  orders: |
    (wash|clean|wipe|rinse|scrub|wipe down|clean up|dust) {x}
    give {x} a (wash|wipe|clean|rinse)
  hints: |
    {x} (needs (cleaning|a wash)|<must> clean)|{x} is (dirty|filthy), (clean|wash) {x.it}
    <dont> leave {x} dirty

- goal: "CLEAN({x}); ON({x}, {y})"
  share: 0.3
  kinds: vessel surface
  orders: "(wash|rinse) {x}<then><put> {x.it} <on> {y}"

- goal: "CLEAN({x}); INSIDE({x}, {y})"
  share: 0.3
  kinds: vessel cupboard
  orders: "(wash|clean) {x}<then><put> {x.it} <in> {y}"

- goal: "CLOSE(character, {x})"
  share: 1.2
  kinds: place
  orders: "(<go>|<go>|approach|stand by|wait near|find) {x}"

- goal: "CLOSE(character, {x})"
  share: 0.4
  kinds: item
  orders: "(find|look for|locate|search for) {x}"

- goal: "INSIDE(character, {x})"
  share: 1
  kinds: room
  orders: "(<go>|<go>|enter|go into|walk into|wait in) {x}"

- goal: "SITTING(character); ON(character, {x})"
  share: 1
  kinds: seat
  orders: "(sit|sit down|take a seat|have a seat) (on|on|in) {x}"

- goal: "LYING(character); ON(character, {x})"
  share: 0.6
  kinds: bed
  orders: "(lie|lie down|lay down) (on|in) {x}"

- goal: "LYING(character); ON(character, {x}); SLEEP"
  share: 0.2
  kinds: bed
  orders: "(sleep|take a nap) (on|in) {x}"

- goal: "INSIDE({x}, {y})"
  share: 0.7
  kinds: drink vessel
  orders: "pour {x} (in|into) {y}|fill (up|) {y} with {x}"

- goal: "ON({x}, character)"
  share: 0.4
  kinds: clothing
  orders: "(put on|wear) {x}"

- goal: "FACING(character, {x})"
  share: 0.2
  kinds: place
  orders: "(turn to|face|turn towards) {x}"

- goal: "FACING(character, {x}); LOOKAT"
  share: 0.4
  kinds: thing
  orders: "(look at|stare at|examine|inspect) {x}"

- goal: "FACING(character, {x}); WATCH"
  share: 0.3
  kinds: screen
  orders: "watch {x}"

- goal: "HOLDS_RH(character, {x}); DRINK"
  share: 0.4
  kinds: drink
  orders: "(drink|sip|have a sip of) {x}"

- goal: "HOLDS_RH(character, {x}); READ"
  share: 0.4
  kinds: reading
  orders: "(read|read|leaf through) {x}"

- goal: "CLOSE(character, {x}); EAT"
  share: 0.3
  kinds: food
  orders: "(eat|have a bite of) {x}"

- goal: "CLOSE(character, {x}); CUT"
  share: 0.3
  kinds: food
  orders: "(cut|slice|chop) {x}"

- goal: "CLOSE(character, {x}); TOUCH"
  share: 0.3
  kinds: thing
  orders: "(touch|tap|feel) {x}"

- goal: "CLOSE(character, {x}); TOUCH"
  share: 0.2
  kinds: pet
  orders: "(pet|stroke|pat) {x}"

- goal: "CLOSE(character, {x}); MOVE"
  share: 0.2
  kinds: seat
  orders: "(push|pull|drag) {x}"

- goal: "CLOSE(character, {x}); GREET"
  share: 0.1
  kinds: person
  orders: "(greet|say hello to|welcome) {x}"
