# Ways to word a mission. All are model-written. Those of `validation` never train.
# Those of `test` are by a writer who had not seen this file, so some are under `train` as well.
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
      venture toward {a}|sprint to {a}|make a beeline for {a}|hike over to {a}|stride toward {a}|
      wend your way to {a}|race to {a}|crawl to {a}|hop over to {a}|pace over to {a}|
      draw near to {a}|close in on {a}|come up to {a}|pay a visit to {a}|track down {a}|
      hunt for {a}|discover {a}|report to {a}|show me {a}|turn to {a}|get near {a}|roam to {a}|
      cruise to {a}|move up to {a}|stand before {a}|drift over to {a}|maneuver to {a}|
      scoot over to {a}|go for {a}|scurry to {a}|scamper over to {a}|scuttle up to {a}|
      shuffle over to {a}|trudge to {a}|plod over to {a}|traipse over to {a}|tramp to {a}|
      stomp up to {a}|strut over to {a}|swagger up to {a}|mosey on over to {a}|meander toward {a}|
      ramble over to {a}|lope toward {a}|gallop to {a}|canter up to {a}|dart to {a}|bolt toward {a}|
      zip over to {a}|zoom to {a}|whiz over to {a}|hustle over to {a}|bustle up to {a}|
      scramble to {a}|skip over to {a}|bound up to {a}|glide over to {a}|creep up to {a}|
      sneak up on {a}|slink toward {a}|sidle up to {a}|inch toward {a}|waddle to {a}|
      toddle over to {a}|trundle up to {a}|lumber toward {a}|hobble over to {a}|limp to {a}|
      stagger over to {a}|tread toward {a}|prance up to {a}|waltz over to {a}|skedaddle to {a}|
      pop over to {a}|slip over to {a}|fly over to {a}|sail toward {a}|coast up to {a}|
      motor over to {a}|barrel toward {a}|hurtle toward {a}|gravitate toward {a}|progress to {a}|
      migrate to {a}|converge on {a}|home in on {a}|zero in on {a}|press on to {a}|
      forge ahead to {a}|set out for {a}|strike out for {a}|depart for {a}|beeline to {a}|
      hightail it to {a}|hotfoot it over to {a}|hoof it to {a}|make tracks for {a}|
      make haste to {a}|beat a path to {a}|blaze a trail to {a}|thread your way to {a}|
      weave your way to {a}|pick your way over to {a}|direct your steps toward {a}|
      betake yourself to {a}|bring yourself to {a}|place yourself in front of {a}|
      present yourself at {a}|guide yourself to {a}|propel yourself toward {a}|
      pilot yourself to {a}|close the distance to {a}|cover the ground between you and {a}|
      take a stroll to {a}|take a trip to {a}|take the shortest path to {a}|follow the way to {a}|
      wind up at {a}|report in at {a}|rendezvous with {a}|swing by {a}|stop by {a}|
      come face to face with {a}|get within reach of {a}|make {a} your destination|
      keep walking until you are at {a}|find {a} and walk up to it|spot {a} and head for it|
      walk over and halt at {a}|come and stand beside {a}|manoeuvre over to {a}|advance towards {a}|
      pathfind to {a}|trot to {a}|chart a course to {a}|amble over to {a}|hasten toward {a}|
      tiptoe up to {a}|saunter over to {a}|sashay over to {a}|speed toward {a}|pad over to {a}|
      nip over to {a}|voyage to {a}|leg it to {a}|station yourself beside {a}|show up at {a}|
      locate {a} and stand facing it
    validation: >-
      trek to {a}|jog up to {a}|find a route to {a}
    test: >-
      walk to {a}|move to {a}|head to {a}|go over to {a}|approach {a}|navigate to {a}|get to {a}|
      walk up to {a}|make your way to {a}|head over to {a}|proceed to {a}|travel to {a}|reach {a}|
      run to {a}|step up to {a}|come to {a}|advance to {a}|find your way to {a}|
      move right up to {a}|go and stand by {a}|walk until you reach {a}|hurry over to {a}|
      get yourself over to {a}|head for {a}|stroll over to {a}|work your way over to {a}|
      take a walk to {a}|arrive at {a}|wander over to {a}|make a beeline for {a}|dash to {a}|
      march up to {a}|follow a path to {a}|scoot over to {a}|journey to {a}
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
      scoop up {a}|take {a} off the ground|collect {a}|snatch up {a}|retrieve {a}|lay hold of {a}|
      swipe {a}|elevate {a}|take custody of {a}|gather up {a}|clasp {a}|steal {a}|fish out {a}|
      pull up {a}|uplift {a}|bag {a}|gain {a}|get ahold of {a}|cradle {a}|clench {a}|wield {a}|
      equip {a}|loot {a}|harvest {a}|reclaim {a}|accept {a}|receive {a}|confiscate {a}|handle {a}|
      bear {a}|tote {a}|keep {a}|hand me {a}|give me {a}|raise {a} up|hold up {a}|snatch {a}|
      scoop {a}|round up {a}|salvage {a}|rescue {a}|take away {a}|latch onto {a}|make off with {a}|
      reach for {a} and grab it|nick {a}|extract {a}|possess {a}|hoist {a} aloft|hoick up {a}|
      hike {a} up off the floor|pluck up {a}|pluck {a} from the floor|scoop {a} up|spirit {a} away|
      whisk {a} off the floor|whip {a} up off the ground|yank {a} off the floor|swoop up {a}|
      fish {a} up|hook {a} up off the ground|winch up {a}|boost {a} off the ground|upraise {a}|
      uphold {a} in your hands|shoulder {a}|palm {a}|pinch {a}|pilfer {a}|filch {a}|pillage {a}|
      plunder {a}|thieve {a}|snaffle {a}|snare {a}|yoink {a}|appropriate {a}|expropriate {a}|
      requisition {a}|impound {a}|repossess {a}|recapture {a}|retake {a}|recoup {a}|garner {a}|
      glean {a}|scavenge {a}|scrounge up {a}|rustle up {a}|borrow {a}|nobble {a}|cop {a}|
      grapple {a} off the floor|wrest {a} from the ground|remove {a} from the floor|
      take {a} in hand|take {a} into your possession|take ownership of {a}|take a firm grip on {a}|
      take {a} along|take {a} for yourself|get a grip on {a}|get a hold of {a}|get your paws on {a}|
      get {a} into your hands|get {a} off the ground|gain possession of {a}|
      assume possession of {a}|come into possession of {a}|lay your hands on {a}|lay claim to {a}|
      catch hold of {a}|seize hold of {a}|clutch onto {a}|clamp onto {a} and lift it|
      wrap your fingers around {a}|close your hand around {a}|
      curl your fingers round {a} and lift it|arm yourself with {a}|equip yourself with {a}|
      furnish yourself with {a}|avail yourself of {a}|load yourself up with {a}|
      add {a} to your inventory|put {a} in your pocket|stuff {a} in your backpack|
      have {a} in your grasp|end up holding {a}|start carrying {a}|walk off with {a}|
      run off with {a}|come away with {a}|carry off {a}|cart {a} off|bear {a} away|
      bend down and pick up {a}|crouch down and collect {a}|kneel and gather up {a}|
      lean over and grab {a}|reach down and take {a}|stretch out and grasp {a}|run and fetch {a}|
      hurry over and snatch {a}|locate {a} and collect it|approach {a} and pick it up|
      track down {a} and seize it|hunt down {a} and grab it|head to {a} and scoop it up|heft {a}|
      commandeer {a}|take charge of {a}|sweep up {a}|grab ahold of {a}|hoist up {a}|
      scrape {a} up off the floor|purloin {a}|regain {a}|collar {a}|get your mitts on {a}|
      glom onto {a}|slip {a} into your pocket|stoop and lift {a}|seek out {a} and retrieve it
    validation: >-
      grab onto {a}|heave {a} up|snap up {a}
    test: >-
      grab {a}|take {a}|pick {a} up|get {a}|collect {a}|lift {a}|lift up {a}|fetch {a}|retrieve {a}|
      take hold of {a}|go and pick up {a}|scoop up {a}|get hold of {a}|grab hold of {a}|
      lift {a} off the floor|gather up {a}|snatch up {a}|obtain {a}|acquire {a}|seize {a}|grasp {a}|
      take {a} in your hands|pick {a} up off the ground|go get {a}|scoop {a} up|snag {a}|
      take possession of {a}|get your hands on {a}|hoist {a} up|raise {a} off the ground|
      add {a} to your inventory|bend down and pick up {a}|nab {a}|pluck {a} from the floor|
      grab and hold {a}
  open:
    train: >-
      open {a}|open up {a}|unlock {a} with {key}|open {a} with {key}|open {a} using {key}|
      use {key} to open {a}|use {key} to unlock {a}|use {key} on {a}|
      unlock {a}|push open {a}|push {a} open|pull {a} open|get {a} open|
      go and open {a}|find {a} and open it|go to {a} and open it|throw open {a}|open {a} up|
      unbolt {a}|unseal {a}|unbar {a}|make {a} open|toggle {a}|force open {a}|crack {a} open|
      unlock and open {a}|have {a} opened|undo {a}|unclose {a}|open {a} wide|nudge {a} open|
      walk to {a} and unlock it|prop open {a}|reopen {a}|unfasten {a}|slide {a} open|pry open {a}|
      unlatch {a}|swing {a} open|fling open {a}|yank {a} open|unhook {a}|ease open {a}|tug open {a}|
      kick open {a}|draw {a} open|jerk open {a}|bump {a} open|press {a} open|leave {a} open|
      set {a} ajar|unchain {a}|untie {a}|unblock {a}|release {a}|pop {a} open|bust open {a}|
      lever open {a}|roll {a} open|break open {a}|unclasp {a}|unclamp {a}|unclip {a}|unpin {a}|
      unstick {a}|unjam {a}|unshutter {a}|unbarricade {a}|unpadlock {a}|unshackle {a}|unsecure {a}|
      jimmy {a} open|jemmy open {a}|crowbar {a} open|prize {a} open|winch {a} open|crank open {a}|
      wind {a} open|twist {a} open|turn the handle and open {a}|flip {a} open|flick open {a}|
      creak {a} open|inch {a} open|coax {a} open|jiggle {a} open|wiggle {a} open|rattle {a} open|
      shake {a} open|jolt {a} open|jostle {a} open|joggle {a} open|tap {a} open|prod {a} open|
      elbow {a} open|shoulder {a} open|knee {a} open|boot {a} open|barge {a} open|ram {a} open|
      bash {a} open|bang {a} open|knock {a} open|batter {a} open|blast {a} open|punch {a} open|
      rip open {a}|tear {a} open|whip open {a}|whisk {a} open|hurl open {a}|toss {a} open|
      cast open {a}|haul {a} open|drag {a} open|wrestle {a} open|muscle {a} open|work {a} open|
      spring {a} open|buzz {a} open|key {a} open|swivel {a} open|pivot {a} open|hinge {a} open|
      fold {a} open|glide {a} open|lift {a} open|spread {a} wide open|swing open {a}|swing {a} wide|
      fling {a} wide|throw {a} wide open|pull open {a}|pull {a} ajar|push {a} ajar|crack open {a}|
      force {a} open|render {a} open|switch {a} to open|cause {a} to open|let {a} swing open|
      get {a} to open|get {a} unlocked and open|have {a} standing open|see that {a} gets opened|
      ensure {a} is open|make sure {a} is opened|do the opening of {a}|
      release the catch and open {a}|use the handle to open {a}|twist the knob and open {a}|
      unlatch and open {a}|unbolt {a} and swing it open|approach {a} and open it|
      locate {a} and push it open|head to {a} and open it up|walk over and open {a}|
      run and open {a}|reach out and open {a}|seek out {a} and unlock it|thrust {a} open|
      unbuckle {a}|wedge open {a}|prise open {a}|unshut {a}|jimmy {a}|click {a} open|poke {a} open|
      burst open {a}|wrest {a} open|slip {a} open|lay {a} open|undo the latch on {a} and open it|
      step up to {a} and pull it open
    validation: >-
      unscrew {a}|shove {a} open|wrench open {a}
    test: >-
      open up {a}|open {a} up|push open {a}|pull open {a}|push {a} open|pull {a} open|
      swing open {a}|swing {a} open|get {a} open|go and open {a}|go open {a}|throw open {a}|
      throw {a} open|fling open {a}|fling {a} open|slide {a} open|open {a} wide|get {a} opened|
      make {a} open|make sure {a} gets opened|toggle {a} open|nudge {a} open|shove {a} open|
      tug {a} open|yank open {a}|pop {a} open|ease {a} open|walk over and open {a}|
      turn the handle and open {a}|get {a} to open|cause {a} to open|set {a} to open|
      move {a} to the open position|proceed to open {a}|see that {a} is opened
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
      deposit {a} {near} {b}|lay {a} down {near} {b}|relocate {a} so it sits {near} {b}|
      reposition {a} {near} {b}|plop {a} down {near} {b}|drag {a} until it is {near} {b}|
      stow {a} {near} {b}|push {a} {near} {b}|slide {a} {near} {b}|pop {a} {near} {b}|
      stand {a} {near} {b}|toss {a} {near} {b}|install {a} {near} {b}|release {a} {near} {b}|
      pull {a} {near} {b}|return {a} to {b}|ferry {a} to {b}|line up {a} {near} {b}|
      lower {a} {near} {b}|unload {a} {near} {b}|stack {a} {near} {b}|keep {a} {near} {b}|
      have {a} end up {near} {b}|shove {a} {near} {b}|prop {a} {near} {b}|nestle {a} {near} {b}|
      seat {a} {near} {b}|sit {a} down {near} {b}|station {a} {near} {b}|site {a} {near} {b}|
      emplace {a} {near} {b}|deploy {a} {near} {b}|ensconce {a} {near} {b}|slot {a} in {near} {b}|
      fit {a} in {near} {b}|squeeze {a} in {near} {b}|bung {a} {near} {b}|chuck {a} down {near} {b}|
      sling {a} down {near} {b}|slap {a} down {near} {b}|plump {a} down {near} {b}|
      flop {a} down {near} {b}|thump {a} down {near} {b}|whack {a} down {near} {b}|
      ditch {a} {near} {b}|abandon {a} {near} {b}|offload {a} {near} {b}|dock {a} {near} {b}|
      berth {a} {near} {b}|anchor {a} {near} {b}|cache {a} {near} {b}|pile {a} {near} {b}|
      lean {a} {near} {b}|align {a} {near} {b}|stage {a} {near} {b}|pose {a} {near} {b}|
      rearrange {a} so it is {near} {b}|juxtapose {a} with {b}|unite {a} with {b}|
      reunite {a} with {b}|convey {a} to {b}|cart {a} over to {b}|schlep {a} over to {b}|
      tote {a} over to {b}|shuttle {a} to {b}|courier {a} to {b}|truck {a} over to {b}|
      wheel {a} over to {b}|tow {a} over to {b}|usher {a} to a spot {near} {b}|
      whisk {a} over to {b}|shunt {a} {near} {b}|scoot {a} over {near} {b}|scooch {a} {near} {b}|
      budge {a} up {near} {b}|shuffle {a} over {near} {b}|roll {a} {near} {b}|
      ease {a} down {near} {b}|guide {a} into place {near} {b}|steer {a} to a position {near} {b}|
      manhandle {a} to a spot {near} {b}|transplant {a} {near} {b}|
      transpose {a} to a square {near} {b}|displace {a} to a tile {near} {b}|rehome {a} {near} {b}|
      lay {a} {near} {b}|lay out {a} {near} {b}|set down {a} {near} {b}|
      set {a} on the floor {near} {b}|put {a} down on the ground {near} {b}|drop {a} off {near} {b}|
      leave {a} sitting {near} {b}|let {a} rest {near} {b}|let go of {a} {near} {b}|
      bring {a} to rest {near} {b}|bring {a} over to where {b} is|find {a} a home {near} {b}|
      find a place for {a} {near} {b}|give {a} a spot {near} {b}|make {a} sit {near} {b}|
      make {a} a neighbor of {b}|get {a} positioned {near} {b}|
      see to it that {a} is left {near} {b}|ensure {a} lands {near} {b}|
      arrange for {a} to be {near} {b}|move {a} until it stands {near} {b}|
      shift {a} so that it rests {near} {b}|collect {a} and deposit it {near} {b}|
      retrieve {a} and lay it {near} {b}|lift {a} and lower it {near} {b}|
      seize {a} and plant it {near} {b}|snatch {a} and dump it {near} {b}|
      scoop up {a} and set it down {near} {b}|hoist {a} and rest it {near} {b}|
      gather {a} and stow it {near} {b}|obtain {a} and position it {near} {b}|
      locate {a} and move it {near} {b}|grasp {a} and carry it to {b}|nab {a} and deliver it to {b}|
      go get {a} and leave it {near} {b}|go and put {a} {near} {b}|walk {a} over to {b}|
      run {a} over to {b}|bear {a} to {b} and set it down|take {a} to {b} and put it down there|
      plonk {a} {near} {b}|plunk {a} down {near} {b}|nudge {a} until it lies {near} {b}|
      lodge {a} {near} {b}|perch {a} {near} {b}|slip {a} {near} {b}|land {a} {near} {b}|
      pair {a} up side by side with {b}|escort {a} to a place {near} {b}|maneuver {a} {near} {b}|
      leave {a} lying {near} {b}|have {a} placed {near} {b}|pick {a} up and park it {near} {b}|
      carry {a} across and leave it {near} {b}
    validation: >-
      lug {a} {near} {b}|settle {a} {near} {b}|tuck {a} {near} {b}
    test: >-
      place {a} {near} {b}|set {a} {near} {b}|drop {a} {near} {b}|move {a} {near} {b}|
      put {a} down {near} {b}|set {a} down {near} {b}|leave {a} {near} {b}|position {a} {near} {b}|
      lay {a} {near} {b}|put down {a} {near} {b}|deposit {a} {near} {b}|drop off {a} {near} {b}|
      bring {a} {near} {b}|lay {a} down {near} {b}|stick {a} {near} {b}|drop {a} off {near} {b}|
      set down {a} {near} {b}|move {a} so that it is {near} {b}|take {a} and put it {near} {b}|
      pick up {a} and place it {near} {b}|carry {a} over and set it {near} {b}|
      place {a} on the floor {near} {b}|relocate {a} to a spot {near} {b}|park {a} {near} {b}|
      pop {a} {near} {b}|rest {a} {near} {b}|situate {a} {near} {b}|plop {a} down {near} {b}|
      grab {a} and drop it {near} {b}|make sure {a} ends up {near} {b}|
      shift {a} to a square {near} {b}|reposition {a} {near} {b}|transfer {a} to a space {near} {b}|
      deliver {a} to a spot {near} {b}|plonk {a} {near} {b}

near:
  train: >-
    next to|beside|by|near|close to|right next to|up against|at the side of|nearby|right by|
    just beside|next door to|near to|against|touching|in the cell next to|together with|
    directly beside|neighboring|at|side by side with|bordering|adjacent to|alongside|adjoining|
    immediately next to|closely beside|just by|close by|close beside|hard by|right up against|
    right alongside|right near|directly next to|directly adjacent to|immediately beside|
    immediately adjacent to|neatly alongside|tight against|smack next to|bang next to|along side|
    alongside of|to the side of|by the side of|on one side of|at the foot of|contiguous with|
    proximate to|in proximity to|in close proximity to|in contact with|in the vicinity of|
    in the square beside|on the tile next to|in the space adjoining|on a spot bordering|
    one step from|one cell away from|within touching distance of|cheek by jowl with|
    shoulder to shoulder with|elbow to elbow with|abreast of|flanking|neighbouring|
    butted up against|hugging|just next to|snugly against|right beside|squarely beside|
    contiguous to|within a step of
  validation: flush against|very close to|abutting
  test: >-
    beside|by|near|adjacent to|alongside|right next to|close to|right beside|right by|
    directly next to|just beside|at the side of|side by side with|immediately adjacent to|
    up against|next door to|one step away from|in a cell adjoining|on a tile bordering|
    in the square neighbouring

kinds:
  ball:
    train: >-
      ball|sphere|orb|globe|marble|football|basketball|baseball|round thing|round object|bead|
      tennis ball|soccer ball|bouncy ball|circle|balls|golf ball|spherical object|snowball|toy ball|
      volleyball|spheroid|rubber ball|softball|globule|beach ball|netball|fireball|bowling ball|
      gumball|dodgeball|kickball|racquetball|paintball|mothball|puffball|eyeball|fuzzball|
      tetherball|wiffleball|spherule|spheres|orbs|cricket ball|rugby ball|squash ball|lacrosse ball|
      croquet ball|polo ball|hockey ball|pool ball|cue ball|bocce ball|ping - pong ball|
      medicine ball|exercise ball|yoga ball|stress ball|juggling ball|disco ball|crystal ball|
      foam ball|inflatable ball|wrecking ball|hollow sphere|solid sphere|polished orb|glowing orb|
      spherical thing|ball - shaped object|meatball|billiard ball|pinball|superball|snooker ball|
      playground ball
    validation: handball|leather ball|cannonball
    test: >-
      sphere|orb|globe|circle|round object|round thing|toy ball|marble|spherical object|bouncy ball|
      rubber ball|little ball|round ball|play ball|ball - shaped object|circular object|round item|
      small sphere|ball - shaped thing|spheroid|round toy|spherical item
  box:
    train: >-
      box|crate|cube|container|chest|carton|case|bin|block|package|square|cardboard box|trunk|
      cuboid|boxes|wooden crate|square thing|lunchbox|treasure chest|coffer|casket|toy box|parcel|
      toolbox|storage box|shoebox|strongbox|packing crate|matchbox|hatbox|plywood crate|lockbox|
      moneybox|pillbox|snuffbox|tinderbox|breadbox|bandbox|workbox|paintbox|toybox|footlocker|
      receptacle|crates|cartons|chests|cubes|gift box|jewelry box|cigar box|pizza box|cereal box|
      tackle box|tissue box|music box|packing case|display case|carrying case|milk crate|
      shipping crate|cargo crate|supply crate|tool chest|tea chest|sea chest|steamer trunk|
      egg carton|juice carton|storage bin|freight container|cubic container|box - shaped object|
      sandbox|fruit crate|cashbox|caddy|ballot box|hope chest
    validation: suitcase|moving box|mailbox
    test: >-
      crate|cube|container|chest|carton|case|cardboard box|storage box|package|parcel|bin|trunk|
      square box|wooden crate|packing case|storage container|box - shaped object|shipping crate|
      little box|storage chest|cube - shaped thing|coffer
  key:
    train: >-
      key|keycard|door key|master key|house key|keyring|keys|lock opener|metal key|keychain|passkey|
      spare key|latchkey|skeleton key|padlock key|car key|housekey|masterkey|latchkeys|room key|
      gate key|office key|hotel key|apartment key|cabinet key|locker key|desk key|safe key|
      vault key|dungeon key|castle key|tower key|attic key|shed key|garage key|cabin key|bike key|
      truck key|deadbolt key|cylinder key|barrel key|tubular key|lever key|duplicate key|backup key|
      replacement key|entry key|access key|security key|antique key|ornate key|notched key|
      toothed key|church - door key|access keycard|key - shaped object|ignition key|doorkey|
      drawer key|mortise key|magic key
    validation: keyfob|brass key|cellar key
    test: >-
      door key|latchkey|passkey|room key|house key|metal key|little key|small key|
      key - shaped object|key - shaped thing|key item|gate key|lock key|spare key|latch key|
      skeleton key|unlocking tool|lock opener|door unlocker|key - like object|key icon|doorkey
  door:
    train: >-
      door|gate|doorway|entrance|portal|hatch|exit|entry|doors|doorframe|wooden door|room door|
      passage|archway|gateway|trapdoor|swinging door|entryway|hatchway|sliding door|doorways|
      entranceway|barn door|postern|wicket|doorset|sallyport|floodgate|ingress|egress|portals|
      hatches|exits|storm door|patio door|garage door|kitchen door|bedroom door|closet door|
      cabin door|vault door|stable door|panel door|pocket door|hinged door|double door|french door|
      oak door|interior door|connecting door|security door|service door|dungeon door|garden gate|
      castle gate|picket gate|wicket gate|escape hatch|access hatch|emergency exit|main entrance|
      staff entrance|arched doorway|magic portal|entrances|screen door|portcullis|fire door|
      revolving door|farm gate
    validation: backdoor|iron gate|gates
    test: >-
      doorway|gate|entrance|entry|entryway|portal|gateway|exit|hatch|room door|entrance door|
      exit door|entry door|wooden door|hinged door|access door|connecting door|interior door|
      room entrance|entranceway|swing door|hatchway
  anything:
    train: object|thing|item
    validation: object
    test: object

colors:
  red:
    train: >-
      red|crimson|cherry|maroon|reddish|vermilion|burgundy|carmine|brick - red|cherry red|garnet|
      ruby|blood - red|scarlet|ruddy|rouge|fire - red|scarlet - hued|tomato - red|crimson - dyed|
      claret|oxblood|sanguine|cinnabar|carnelian|cranberry|raspberry|strawberry|tomato|poppy|
      pomegranate|alizarin|madder|vermillion|incarnadine|rubicund|gules|merlot|bordeaux|brick|
      lipstick red|pillar - box red|cerise|cochineal|venetian red|ruby - stained
    validation: rust - red|ruby - tinted|wine - red
    test: >-
      bright red|dark red|red - coloured|cherry - red|blood - red|brick - red|ruby - red|
      crimson - colored|scarlet - coloured|fire - engine red|tomato - red|red - painted|
      deep crimson|ruby - hued
  green:
    train: >-
      green|lime|greenish|olive|verdant|mint|viridian|forest green|lime - green|moss|chartreuse|
      jade|grass - green|emerald|leaf - green|emerald - hued|pea - green|emerald - dyed|fern|
      celadon|malachite|verdigris|avocado|kelly|clover|basil|spinach|seafoam|evergreen|myrtle|
      laurel|ivy|mossy|grassy|minty|greeny|virescent|wasabi|hunter green|bottle green|sage|peridot|
      racing green|jade - stained
    validation: pine - green|jade - tinted|apple - green
    test: >-
      bright green|dark green|green - colored|lime - green|grass - green|emerald - green|
      forest - green|leaf - green|emerald - coloured|apple - green|neon green|green - tinted|
      bottle - green|jade - colored
  blue:
    train: >-
      blue|azure|navy|bluish|cerulean|cyan|ultramarine|navy blue|ocean - blue|aqua|turquoise|cobalt|
      sea - blue|sapphire|blueish|teal|sky - blue|sapphire - hued|midnight - blue|azure - dyed|
      lazuli|aquamarine|cyanic|bluey|bluebell|delft|wedgwood|smalt|woad|azurite|celeste|sky|ocean|
      marine|prussian|prussian blue|royal blue|baby blue|electric blue|oxford blue|peacock blue|
      sapphirine|lapis|cerulescent|cobalt - stained
    validation: ice - blue|navy - tinted|powder - blue
    test: >-
      dark blue|bright blue|blue - coloured|sky - blue|navy - blue|royal blue|navy - coloured|
      cobalt - blue|ocean - blue|electric blue|sapphire - colored|azure - hued|blue - painted|
      cornflower - blue
  purple:
    train: >-
      purple|violet|purplish|magenta|plum|mauve|amethyst|indigo|plum - purple|orchid|fuchsia|lilac|
      grape - purple|lavender|grape|royal - purple|lavender - hued|imperial - purple|violet - dyed|
      mulberry|wisteria|heliotrope|byzantium|tyrian|damson|violaceous|purpure|purply|purpley|
      purpled|mauveine|thistle|iris|boysenberry|blackcurrant|elderberry|ultraviolet|phlox|
      concord grape|regal purple|pansy purple|eggplant|amethystine|lilac - stained
    validation: berry - purple|mauve - tinted|dusk - purple
    test: >-
      dark purple|deep purple|purple - colored|violet - coloured|royal purple|plum - purple|
      grape - purple|lavender - colored|lilac - coloured|bright violet|amethyst - purple|
      purple - hued|mauve - coloured|eggplant - purple
  yellow:
    train: >-
      yellow|gold|yellowish|amber|mustard|blond|canary|saffron|butter - yellow|citrine|ochre|lemon|
      sun - yellow|golden|banana - yellow|golden - hued|corn - yellow|gold - dyed|sunflower|
      dandelion|goldenrod|maize|flaxen|banana|butter|buttery|custard|lemony|citron|sulphur|jonquil|
      gamboge|aureolin|xanthic|xanthous|yellowy|blonde|sunshine|mimosa|pineapple|primrose|sulfur|
      gilded|lemon - stained
    validation: straw - yellow|amber - tinted|honey - yellow
    test: >-
      bright yellow|pale yellow|yellow - coloured|lemon - yellow|golden - yellow|canary - yellow|
      banana - yellow|mustard - yellow|sunshine - yellow|lemon - colored|gold - coloured|
      yellow - painted|butter - yellow|daffodil - yellow
  grey:
    train: >-
      grey|gray|silver|greyish|grayish|ashen|slate|pewter|steel|ash - grey|smoky|gunmetal|charcoal|
      stone - grey|silvery|graphite|ash|dove - gray|silvery - hued|smoke - gray|silver - dyed|slaty|
      smoke|smokey|steely|dove|flint|granite|concrete|cement|platinum|nickel|titanium|zinc|
      aluminium|anthracite|battleship|shale|cinereous|grizzled|gainsboro|silvered|mouse grey|ashy|
      chrome|pearl gray|charcoal - stained
    validation: cloud - grey|slate - tinted|fog - gray
    test: >-
      dark grey|light gray|grey - coloured|gray - colored|slate - grey|ash - gray|steel - grey|
      silver - gray|charcoal - grey|stone - grey|smoke - gray|battleship - grey|gunmetal - gray|
      pewter - coloured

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
      at your left hand|standing leftwards of you|situated to your left|off your left elbow|
      found on the left of where you began|on the left - hand side|to your left side|
      to the left - hand side of you|at the left|at your left side|on the side to your left|
      off to your left|out to your left|away to the left|over on your left|toward your left|
      a bit to your left|a few steps to the left|somewhere to the left of you|leftward of you|
      lying to your left|standing on your left|positioned to your left|stationed on your left|
      perched to your left|visible on your left|set off to the left|which sits on your left|
      that stands to your left|that appears on your left|you see on your left|
      you will notice on the left|you would see by turning left|when you look left|
      if you glance to the left|in the area to your left|in the left half of the room|
      on your left flank|by your left foot|on your port side|to port|at your nine o ' clock|
      left of your position|past your left arm|seen on the left from your starting spot|
      on your lefthand side|further left|which is to your left|beside your left hip
    validation: waiting on your left|along the left edge|parked to your left
    test: >-
      to your left|on the left|to the left|to the left of you|on your left side|
      on your left - hand side|at your left|left of you|that is on your left|off to your left|
      on the left - hand side|over on the left|located to your left|somewhere to your left|
      which is to the left of you|lying to your left|towards your left|
      to the left of where you stand|on the side of your left hand|that you can find on your left|
      left of your position|on the left as you see it
  right:
    train: >-
      on your right|to the right|on the right side|right of you|to your right|on the right|
      at your right|on your right - hand side|that is on your right|off to the right|
      to the right of you|you have on your right|located to your right|somewhere on the right|
      towards the right|that is rightward|over on the right flank|that is rightmost|
      on your right side|sitting to your right|placed right of you|by your right shoulder|
      that lies to the right|in the right direction|over to your right|resting on your right|
      you can find to the right|at your right hand|standing rightwards of you|
      situated to your right|off your right elbow|found on the right of where you began|
      on the right - hand side|to your right side|to the right - hand side of you|at the right|
      at your right side|on the side to your right|off to your right|out to your right|
      away to the right|over on your right|toward your right|a bit to your right|
      a few steps to the right|somewhere to the right of you|rightward of you|lying to your right|
      standing on your right|positioned to your right|stationed on your right|perched to your right|
      visible on your right|set off to the right|which sits on your right|that stands to your right|
      that appears on your right|you see on your right|you will notice on the right|
      you would see by turning right|when you look right|if you glance to the right|
      in the area to your right|in the right half of the room|on your right flank|
      by your right foot|on your starboard side|to starboard|at your three o ' clock|
      right of your position|past your right arm|seen on the right from your starting spot|
      on your righthand side|further right|which is to your right|beside your right hip
    validation: waiting on your right|along the right edge|parked to your right
    test: >-
      to your right|on the right|to the right|to the right of you|on your right side|
      on your right - hand side|at your right|right of you|that is to your right|off to the right|
      on the right - hand side|over on your right|situated on your right|somewhere on your right|
      which is on your right|sitting to your right|toward your right|to the right of where you are|
      at your right hand|that lies to your right|to the right of your current position|
      on the right from your point of view
  front:
    train: >-
      in front of you|ahead|that you are facing|at the front|in front|ahead of you|up ahead|
      before you|that is in front of you|right in front of you|to the front|facing you|
      forward of you|located ahead|somewhere in front|directly ahead|that you see in front of you|
      that is straight ahead|further forward|sitting in front of you|that lies ahead|
      in the forward direction|frontward|straight in front|before your eyes|placed ahead of you|
      in view ahead|you can find up front|forwards|lying ahead of you|out in front of your eyes|
      situated ahead of you|in front of your nose|found forward of where you began|
      straight ahead of you|dead ahead|just ahead|right ahead of you|further ahead|farther on ahead|
      out ahead|out front|up front|to your front|to the fore|toward the front|just in front of you|
      directly in front of you|squarely before you|right before you|a bit ahead of you|
      a few steps ahead|standing in front of you|resting ahead of you|positioned in front of you|
      stationed ahead|visible ahead|which is ahead of you|which sits in front of you|
      that stands before you|that appears ahead|you are facing|you will notice up ahead|
      when you look forward|if you glance straight ahead|in the direction you are facing|
      in the area ahead of you|off your bow|at your twelve o ' clock|ahead of your position|
      in front of your face|seen ahead from your starting spot|straight ahead|on your front side|
      perched before you|in your forward view
    validation: waiting in front of you|somewhere up ahead|parked ahead of you
    test: >-
      ahead of you|ahead|in front|up ahead|before you|straight ahead|that is in front of you|
      to your front|directly in front of you|right in front of you|out in front|just ahead of you|
      lying ahead|located in front of you|which is ahead of you|somewhere ahead of you|
      that you are facing|in the direction you are facing|to the front of you|
      in front of where you stand|that lies before you|forward of your position
  behind:
    train: >-
      behind you|at the back|to your rear|in back of you|behind|at your back|that is behind you|
      right behind you|in the rear|to the back|back there|located behind you|somewhere behind|
      directly behind you|that you have your back to|backwards from you|that is at the rear|
      further backward|sitting behind you|that lies behind|in the backward direction|
      over your shoulder|at your heels|placed to your rear|resting at your back|
      you can find in the back|aft of you|lying behind your back|to the rearward of you|
      situated to your rear|behind your shoulders|found behind where you began|straight behind you|
      dead astern|astern|astern of you|to the rear|at the rear|at your rear|to your back|in back|
      back behind you|toward the back|on your rear side|rearward of you|further back|farther behind|
      a bit behind you|a few steps behind you|some way behind you|standing behind you|
      resting behind you|positioned behind you|stationed to your rear|lurking behind you|
      which is behind you|which sits at your back|that stands behind you|
      that your back is turned to|you are facing away from|you would see by turning around|
      when you look back|if you glance behind you|in the area behind you|in your wake|at your six|
      at your six o ' clock|behind your position|behind your head|
      seen behind from your starting spot|just behind you|towards your rear|perched behind you|
      on your tail
    validation: waiting behind you|somewhere back of you|parked to your rear
    test: >-
      at your back|in back of you|to your rear|that is behind you|behind your back|right behind you|
      directly behind you|back behind you|to the rear|at your rear|just behind you|
      located behind you|somewhere behind you|which is at your back|to the rear of you|
      lying behind you|behind where you stand|that you have your back to|
      that you are facing away from|behind your current position|on your six|
      in the direction opposite to the one you face

links:  # {x} is said before {y}. With `_ing` or `_ed`, its verb takes that form.
  and:
    train: >-
      {x} and {y}|{x} , and {y}|{x} and also {y}|{x} , {y}|{x} . also {y}|{x} ; {y}|{x} . {y}|
      both {x} and {y}|{x} and {y} too|{x} as well as {y}|{x} and {y} as well|{x} & {y}|
      {x} and {y} , in any order|{x} , and besides that {y}|{x} and in addition {y}|
      {x} ; moreover {y}|{x} , plus {y}|{x} and furthermore {y}|{x} , also {y}|
      {x} , and similarly {y}|{x} , and while you are at it {y}|{x} along with {y_ing}|
      {x} and {y} , in either order|not only {x} but also {y}|{x} , and separately {y}|
      {x} , and additionally {y}|{x} and likewise {y}|{x} , and on top of that {y}|
      {x} and , meanwhile , {y}|{x} + {y}|{x} ; also {y}|{x} . and {y}|{x} , and also {y}|
      {x} . additionally , {y}|{x} . in addition , {y}|{x} . besides , {y}|{x} . likewise , {y}|
      {x} . furthermore , {y}|{x} . oh , and {y}|{x} , and {y} besides|
      {x} , and {y} into the bargain|{x} and {y} while you ' re at it|
      {x} , and don ' t forget to {y}|{x} , and remember to also {y}|{x} , and be sure to {y} too|
      {x} . you also need to {y}|{x} , and aside from that {y}|{x} , and independently {y}|
      {x} , and alongside that {y}|{x} , and by the same token {y}|{x} in addition to {y_ing}|
      {x} together with {y_ing}|besides {x_ing} , {y}|in addition to {x_ing} , {y}|
      {x} and {y} , in whichever order you like|{x} and {y} , order does not matter|
      {x} and {y} , either way round|{x} and {y} , in no particular sequence|
      in any order , {x} and {y}|do both : {x} and {y}|two things , in whatever order : {x} and {y}|
      {x} and , for good measure , {y}|{x} plus {y}|{x} , and {y} to boot|{x} as well as {y_ing}
    validation: >-
      {x} , and equally {y}|{x} and , what is more , {y}|{x} , and apart from that {y}
    test: >-
      {x} and also {y}|{x} , and {y} too|{x} and {y} as well|{x} , plus {y}|
      {x} and {y} , in any order|{x} and {y} , in either order|{x} , also {y}|both {x} and {y}|
      {x} as well as {y_ing}|{x} . in addition , {y}|{x} and additionally {y}|
      in any order , {x} and {y}|{x} and {y} ; the order does not matter|
      do both of these : {x} and {y}|not only {x} but also {y}|besides {x_ing} , {y}|
      in addition to {x_ing} , {y}|{x} and {y} , whichever you like first|
      {x} , and either before or after that , {y}|in no particular order , {x} and {y}|
      {x} , and be sure to {y} too|as well as {x_ing} , {y}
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
      begin by {x_ing} , and following that {y}|{x} , and ultimately {y}|
      as a first step {x} , and as a second {y}|directly after {x_ing} , {y}|
      {x} , following which {y}|{x} . afterwards , {y}|{x} . subsequently , {y}|{x} . finally , {y}|
      {x} . that done , {y}|{x} . once finished , {y}|{x} . when that is complete , {y}|
      {x} . with that out of the way , {y}|{x} . having done that , {y}|{x} . next up , {y}|
      {x} , and right after that {y}|{x} , and as soon as that is accomplished {y}|
      {x} , and on completion {y}|{x} , and proceed to {y}|{x} , then move on to {y_ing}|
      {x} , and finish by {y_ing}|{x} , and wrap up by {y_ing}|
      {x} , and round things off by {y_ing}|{x} prior to {y_ing}|{x} in advance of {y_ing}|
      {x} and {y} , in that order|{x} now and {y} later|start off by {x_ing} and afterwards {y}|
      first off , {x} ; after that , {y}|before anything else {x} , then {y}|
      your first job is to {x} , and your second is to {y}|the moment you have {x_ed} , {y}|
      as soon as you have {x_ed} , {y}|only after {x_ing} should you {y}|
      once you finish {x_ing} , {y}|subsequent to {x_ing} , {y}|when you are through {x_ing} , {y}|
      for a start {x} , and to conclude {y}|soon after {x_ing} , {y}|{x} , whereupon {y}|
      {x} , and later on {y}|kick off by {x_ing} , then {y}
    validation: >-
      {x} , and after doing so {y}|commence by {x_ing} , then {y}|{x} , and in due course {y}
    test: >-
      {x} and then {y}|first {x} , then {y}|{x} , and after that {y}|{x} before you {y}|
      {x} before {y_ing}|{x} . next , {y}|after you {x} , {y}|after {x_ing} , {y}|
      once you have {x_ed} , {y}|{x} , and afterwards {y}|{x} first and {y} second|
      {x} , followed by {y_ing}|start by {x_ing} , then {y}|when you have {x_ed} , {y}|
      {x} ; once that is done , {y}|having {x_ed} , {y}|{x} and only then {y}|{x} prior to {y_ing}|
      {x} and subsequently {y}|as soon as you have {x_ed} , {y}|
      begin by {x_ing} and finish by {y_ing}|step one : {x} . step two : {y}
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
      prior to {x_ing} , {y}|{x} , but to begin with {y}|{x} immediately after you have {y_ed}|
      shortly before {x_ing} , {y}|{x} right after you {y}|{x} directly after {y_ing}|
      {x} shortly after {y_ing}|{x} after having {y_ed}|{x} after you finish {y_ing}|
      {x} after you ' ve {y_ed}|{x} once you ' ve {y_ed}|{x} once you finish {y_ing}|
      {x} as soon as you have {y_ed}|{x} the instant you have {y_ed}|
      {x} when you are through {y_ing}|{x} , but not before {y_ing}|
      {x} , but no sooner than you have {y_ed}|{x} , but prior to that {y}|
      {x} , but ahead of that {y}|{x} , but in advance {y}|{x} , but first of all {y}|
      {x} , but initially {y}|{x} , but before anything else {y}|{x} , but kick off by {y_ing}|
      {x} , but as a preliminary {y}|{x} , but hold off until you have {y_ed}|
      {x} , on condition that you first {y}|{x} , preceded by {y_ing}|{x} . first , though , {y}|
      {x} . beforehand , {y}|{x} . before you do that , {y}|{x} later , but {y} now|
      {x} second , and {y} first|right before you {x} , {y}|before you can {x} , you need to {y}|
      as a prelude to {x_ing} , {y}|in preparation for {x_ing} , first {y}|
      {x} straight after you have {y_ed}|sometime before {x_ing} , {y}|{x} subsequent to {y_ing}|
      {x} only once you have managed to {y}|{x} , but make sure you {y} first
    validation: >-
      {x} just after {y_ing}|before you try to {x} , {y}|{x} , but at the outset {y}
    test: >-
      {x} after {y_ing}|{x} once you have {y_ed}|{x} after you have {y_ed}|{x} , but first {y}|
      before you {x} , {y}|before {x_ing} , {y}|{x} when you have {y_ed}|{x} only after you {y}|
      {x} once you {y}|{x} , but {y} first|{x} as soon as you have {y_ed}|{x} after first {y_ing}|
      {x} , but before that , {y}|prior to {x_ing} , {y}|{x} , having first {y_ed}|
      {x} when you are done {y_ing}|{x} , but not until you have {y_ed}|
      {x} once you have finished {y_ing}|{x} , but {y} beforehand|{x} last , and {y} first|
      {x} , but start by {y_ing}|wait to {x} until you have {y_ed}

# The rest has no split.

inflections: >-
  abandon abandoning abandoned|accept accepting accepted|acquire acquiring acquired|
  add adding added|advance advancing advanced|aim aiming aimed|align aligning aligned|
  amble ambling ambled|anchor anchoring anchored|approach approaching approached|
  appropriate appropriating appropriated|arm arming armed|arrange arranging arranged|
  arrive arriving arrived|assume assuming assumed|avail availing availed|bag bagging bagged|
  bang banging banged|barge barging barged|barrel barreling barreled|bash bashing bashed|
  batter battering battered|bear bearing borne|beat beating beaten|beeline beelining beelined|
  bend bending bent|berth berthing berthed|betake betaking betaken|blast blasting blasted|
  blaze blazing blazed|bolt bolting bolted|boost boosting boosted|boot booting booted|
  borrow borrowing borrowed|bound bounding bounded|break breaking broken|bring bringing brought|
  budge budging budged|bump bumping bumped|bung bunging bunged|burst bursting burst|
  bust busting busted|bustle bustling bustled|buzz buzzing buzzed|cache caching cached|
  canter cantering cantered|capture capturing captured|carry carrying carried|cart carting carted|
  cast casting cast|catch catching caught|cause causing caused|chart charting charted|
  chuck chucking chucked|claim claiming claimed|clamp clamping clamped|clasp clasping clasped|
  clench clenching clenched|click clicking clicked|close closing closed|clutch clutching clutched|
  coast coasting coasted|coax coaxing coaxed|collar collaring collared|collect collecting collected|
  come coming come|commandeer commandeering commandeered|confiscate confiscating confiscated|
  continue continuing continued|converge converging converged|convey conveying conveyed|
  cop copping copped|courier couriering couriered|cover covering covered|crack cracking cracked|
  cradle cradling cradled|crank cranking cranked|crawl crawling crawled|creak creaking creaked|
  creep creeping crept|cross crossing crossed|crouch crouching crouched|
  crowbar crowbarring crowbarred|cruise cruising cruised|curl curling curled|dart darting darted|
  dash dashing dashed|deliver delivering delivered|depart departing departed|
  deploy deploying deployed|deposit depositing deposited|direct directing directed|
  discover discovering discovered|displace displacing displaced|ditch ditching ditched|
  do doing done|dock docking docked|drag dragging dragged|draw drawing drawn|drift drifting drifted|
  drive driving driven|drop dropping dropped|dump dumping dumped|ease easing eased|
  elbow elbowing elbowed|elevate elevating elevated|emplace emplacing emplaced|end ending ended|
  ensconce ensconcing ensconced|ensure ensuring ensured|equip equipping equipped|
  escort escorting escorted|expropriate expropriating expropriated|extract extracting extracted|
  face facing faced|ferry ferrying ferried|fetch fetching fetched|filch filching filched|
  find finding found|fish fishing fished|fit fitting fitted|flick flicking flicked|
  fling flinging flung|flip flipping flipped|flop flopping flopped|fly flying flown|
  fold folding folded|follow following followed|force forcing forced|forge forging forged|
  furnish furnishing furnished|gain gaining gained|gallop galloping galloped|
  garner garnering garnered|gather gathering gathered|get getting got|give giving given|
  glean gleaning gleaned|glide gliding glided|glom glomming glommed|go going gone|
  grab grabbing grabbed|grapple grappling grappled|grasp grasping grasped|
  gravitate gravitating gravitated|grip gripping gripped|guide guiding guided|hand handing handed|
  handle handling handled|harvest harvesting harvested|hasten hastening hastened|
  haul hauling hauled|have having had|head heading headed|heave heaving heaved|heft hefting hefted|
  help helping helped|hightail hightailing hightailed|hike hiking hiked|hinge hinging hinged|
  hobble hobbling hobbled|hoick hoicking hoicked|hoist hoisting hoisted|hold holding held|
  home homing homed|hoof hoofing hoofed|hook hooking hooked|hop hopping hopped|
  hotfoot hotfooting hotfooted|hunt hunting hunted|hurl hurling hurled|hurry hurrying hurried|
  hurtle hurtling hurtled|hustle hustling hustled|impound impounding impounded|inch inching inched|
  install installing installed|jemmy jemmying jemmied|jerk jerking jerked|jiggle jiggling jiggled|
  jimmy jimmying jimmied|jog jogging jogged|joggle joggling joggled|jolt jolting jolted|
  jostle jostling jostled|journey journeying journeyed|juxtapose juxtaposing juxtaposed|
  keep keeping kept|key keying keyed|kick kicking kicked|knee kneeing kneed|kneel kneeling knelt|
  knock knocking knocked|land landing landed|latch latching latched|lay laying laid|
  lean leaning leaned|leave leaving left|leg legging legged|let letting let|lever levering levered|
  lift lifting lifted|limp limping limped|line lining lined|load loading loaded|
  locate locating located|lodge lodging lodged|look looking looked|loot looting looted|
  lope loping loped|lower lowering lowered|lug lugging lugged|lumber lumbering lumbered|
  make making made|maneuver maneuvering maneuvered|manhandle manhandling manhandled|
  manoeuvre manoeuvring manoeuvred|march marching marched|meander meandering meandered|
  migrate migrating migrated|mosey moseying moseyed|motor motoring motored|move moving moved|
  muscle muscling muscled|nab nabbing nabbed|navigate navigating navigated|nestle nestling nestled|
  nick nicking nicked|nip nipping nipped|nobble nobbling nobbled|nudge nudging nudged|
  obtain obtaining obtained|offload offloading offloaded|open opening opened|pace pacing paced|
  pad padding padded|pair pairing paired|palm palming palmed|park parking parked|
  pathfind pathfinding pathfound|pay paying paid|perch perching perched|pick picking picked|
  pickup pickuping pickuped|pile piling piled|pilfer pilfering pilfered|pillage pillaging pillaged|
  pilot piloting piloted|pinch pinching pinched|pivot pivoting pivoted|place placing placed|
  plant planting planted|plod plodding plodded|plonk plonking plonked|plop plopping plopped|
  pluck plucking plucked|plump plumping plumped|plunder plundering plundered|plunk plunking plunked|
  pocket pocketing pocketed|poke poking poked|pop popping popped|pose posing posed|
  position positioning positioned|possess possessing possessed|prance prancing pranced|
  present presenting presented|press pressing pressed|prise prising prised|prize prizing prized|
  proceed proceeding proceeded|procure procuring procured|prod prodding prodded|
  progress progressing progressed|prop propping propped|propel propelling propelled|
  pry prying pried|pull pulling pulled|punch punching punched|purloin purloining purloined|
  push pushing pushed|put putting put|race racing raced|raise raising raised|ram ramming rammed|
  ramble rambling rambled|rattle rattling rattled|reach reaching reached|
  rearrange rearranging rearranged|recapture recapturing recaptured|receive receiving received|
  reclaim reclaiming reclaimed|recoup recouping recouped|recover recovering recovered|
  regain regaining regained|rehome rehoming rehomed|release releasing released|
  relocate relocating relocated|remove removing removed|render rendering rendered|
  rendezvous rendezvousing rendezvoused|reopen reopening reopened|report reporting reported|
  reposition repositioning repositioned|repossess repossessing repossessed|
  requisition requisitioning requisitioned|rescue rescuing rescued|rest resting rested|
  retake retaking retaken|retrieve retrieving retrieved|return returning returned|
  reunite reuniting reunited|rip ripping ripped|roam roaming roamed|roll rolling rolled|
  round rounding rounded|run running run|rush rushing rushed|rustle rustling rustled|
  sail sailing sailed|salvage salvaging salvaged|sashay sashaying sashayed|
  saunter sauntering sauntered|scamper scampering scampered|scavenge scavenging scavenged|
  schlep schlepping schlepped|scooch scooching scooched|scoop scooping scooped|
  scoot scooting scooted|scramble scrambling scrambled|scrape scraping scraped|
  scrounge scrounging scrounged|scurry scurrying scurried|scuttle scuttling scuttled|
  search searching searched|seat seating seated|secure securing secured|see seeing seen|
  seek seeking sought|seize seizing seized|set setting set|settle settling settled|
  shake shaking shaken|shift shifting shifted|shoulder shouldering shouldered|shove shoving shoved|
  show showing shown|shuffle shuffling shuffled|shunt shunting shunted|shuttle shuttling shuttled|
  sidle sidling sidled|sit sitting sat|site siting sited|situate situating situated|
  skedaddle skedaddling skedaddled|skip skipping skipped|slap slapping slapped|slide sliding slid|
  sling slinging slung|slink slinking slunk|slip slipping slipped|slot slotting slotted|
  snaffle snaffling snaffled|snag snagging snagged|snap snapping snapped|snare snaring snared|
  snatch snatching snatched|sneak sneaking sneaked|speed speeding sped|spirit spiriting spirited|
  spot spotting spotted|spread spreading spread|spring springing sprung|sprint sprinting sprinted|
  squeeze squeezing squeezed|stack stacking stacked|stage staging staged|
  stagger staggering staggered|stand standing stood|start starting started|stash stashing stashed|
  station stationing stationed|steal stealing stolen|steer steering steered|step stepping stepped|
  stick sticking stuck|stomp stomping stomped|stoop stooping stooped|stop stopping stopped|
  store storing stored|stow stowing stowed|stretch stretching stretched|stride striding stridden|
  strike striking struck|stroll strolling strolled|strut strutting strutted|stuff stuffing stuffed|
  swagger swaggering swaggered|sweep sweeping swept|swing swinging swung|swipe swiping swiped|
  switch switching switched|swivel swivelling swivelled|swoop swooping swooped|take taking taken|
  tap tapping tapped|tear tearing torn|thieve thieving thieved|thread threading threaded|
  throw throwing thrown|thrust thrusting thrust|thump thumping thumped|tiptoe tiptoeing tiptoed|
  toddle toddling toddled|toggle toggling toggled|toss tossing tossed|tote toting toted|
  tow towing towed|track tracking tracked|traipse traipsing traipsed|tramp tramping tramped|
  transfer transferring transferred|transplant transplanting transplanted|
  transport transporting transported|transpose transposing transposed|travel travelling travelled|
  tread treading trodden|trek trekking trekked|trot trotting trotted|truck trucking trucked|
  trudge trudging trudged|trundle trundling trundled|tuck tucking tucked|tug tugging tugged|
  turn turning turned|twist twisting twisted|unbar unbarring unbarred|
  unbarricade unbarricading unbarricaded|unblock unblocking unblocked|unbolt unbolting unbolted|
  unbuckle unbuckling unbuckled|unchain unchaining unchained|unclamp unclamping unclamped|
  unclasp unclasping unclasped|unclip unclipping unclipped|unclose unclosing unclosed|
  undo undoing undone|unfasten unfastening unfastened|unhook unhooking unhooked|
  unite uniting united|unjam unjamming unjammed|unlatch unlatching unlatched|
  unload unloading unloaded|unlock unlocking unlocked|unpadlock unpadlocking unpadlocked|
  unpin unpinning unpinned|unscrew unscrewing unscrewed|unseal unsealing unsealed|
  unsecure unsecuring unsecured|unshackle unshackling unshackled|unshut unshutting unshut|
  unshutter unshuttering unshuttered|unstick unsticking unstuck|untie untying untied|
  uphold upholding upheld|uplift uplifting uplifted|upraise upraising upraised|use using used|
  usher ushering ushered|venture venturing ventured|visit visiting visited|voyage voyaging voyaged|
  waddle waddling waddled|walk walking walked|waltz waltzing waltzed|wander wandering wandered|
  weave weaving woven|wedge wedging wedged|wend wending wended|whack whacking whacked|
  wheel wheeling wheeled|whip whipping whipped|whisk whisking whisked|whiz whizzing whizzed|
  wield wielding wielded|wiggle wiggling wiggled|winch winching winched|wind winding wound|
  work working worked|wrap wrapping wrapped|wrench wrenching wrenched|wrest wresting wrested|
  wrestle wrestling wrestled|yank yanking yanked|yoink yoinking yoinked|zero zeroing zeroed|
  zip zipping zipped|zoom zooming zoomed

articles: the|the|the|a|a|an|any|that|some|this|one|the nearest|my|

adjectives: >-
  small|big|little|large|shiny|nice|old|closest|plain|heavy|nearby|single|usual|tiny|plastic|wooden|
  metal|glass|iron|paper|cloth|toy|spare|garden|play|wide|narrow|tall|round|shipping|folding|
  rolling|new|dusty|sturdy|lost|special|ordinary|little old|office|huge|enormous|giant|massive|
  miniature|petite|compact|bulky|chunky|slim|thick|thin|broad|short|oversized|lightweight|weighty|
  solid|hollow|smooth|rough|glossy|matte|polished|gleaming|sparkling|scuffed|scratched|dented|
  battered|worn|weathered|chipped|grimy|dirty|muddy|spotless|pristine|ancient|antique|vintage|
  modern|fancy|ornate|elegant|simple|humble|pretty|lovely|beautiful|cute|ugly|strange|odd|curious|
  mysterious|familiar|normal|regular|standard|common|important|precious|valuable|cheap|handy|useful|
  flimsy|fragile|robust|trusty|lonely|stray|forgotten|ceramic|metallic|carved|decorated|handmade|
  funny

shades: >-
  {c} - colored|{c} coloured|dark {c}|bright {c}|light {c}|deep {c}|pale {c}|{c} - toned|
  {c} - tinged|{c} - painted|{c} - looking|vivid {c}|{c} - ish|{c} - hued|{c} - shaded|rich {c}|
  dull {c}|soft {c}|muted {c}|faded {c}|intense {c}|brilliant {c}|vibrant {c}|neon {c}|pastel {c}|
  pure {c}|{c} - coated|{c} - lacquered|{c} - washed|{c} - pigmented

colors_after: >-
  that is {c}|which is {c}|colored {c}|painted {c}|in {c}|of {c} colour|with a {c} hue|
  in a shade of {c}

openings: >-
  please|please ,|now|can you|could you|could you please|would you|will you|kindly|robot ,|hey ,|
  hey robot ,|ok ,|i want you to|i need you to|i ' d like you to|you should|you must|you need to|
  your task is to|your job is to|try to|just|go ahead and|let ' s|be sure to|make sure you|
  don ' t forget to|remember to|it is time to|hello !|the goal is to|quickly|would you mind if you|
  why don ' t you|all you have to do is|alright ,|okay , now|listen ,|excuse me ,|hi ,|buddy ,|
  agent ,|if you would ,|when you get a chance ,|do me a favor and|be a dear and|be so kind as to|
  i would like you to|i ' m asking you to|i was hoping you could|it would be great if you could|
  we need you to|you are to|you ought to|you ' ll have to|your mission is to|your objective is to|
  the plan is to|see if you can|feel free to

closings: >-
  .|.|.|!|?|please|, please|for me|now|, thanks|. thank you|right now|if you can|quickly|, ok ?|
  , if you please|, if you don ' t mind|, would you ?|, will you ?|, cheers|, much appreciated|
  . thanks in advance|. that is all|. good luck|at once|right away|immediately|as soon as possible|
  when you can|, my friend

prohibitions: >-
  don ' t|do not|never|dont|please don ' t|you must not|you should not|you shouldn ' t|avoid|
  no need to|stop trying to|you may not|be careful not to|try not to|refuse to|you cannot|
  it is forbidden to|under no circumstances|i don ' t want you to|do not ever|make sure you never|
  you mustn ' t|you can ' t|you are not to|you are not allowed to|you are forbidden to|
  you ought not to|you had better not|be sure not to|remember not to|take care not to|on no account|
  whatever you do , don ' t|i forbid you to|i would rather you did not|there is no reason to

other_actions: >-
  move {a} away from {b}|put {a} far from {b}|take {a} away from {b}|keep {a} away from {b}|
  carry {a} far away from {b}|separate {a} from {b}|swap {a} with {b}|replace {a} with {b}|
  put {a} on {b}|put {a} in {b}|put {a} into {b}|put {a} under {b}|hit {a} with {b}|
  throw {a} at {b}|move away from {a}|walk away from {a}|go around {a}|go past {a}|
  kick {a}|throw {a}|close {a}|shut {a}|lock {a}|break {a}|paint {a}|eat {a}|destroy {a}|burn {a}|
  clean {a}|wash {a}|count {a}|hide {a}|smash {a}|sell {a}|buy {a}|draw {a}|describe {a}|repair {a}|
  fix {a}|cut {a}|turn on {a}|turn off {a}|jump over {a}|sit on {a}|bounce {a}|knock on {a}|
  ignore {a}|avoid {a}|stay away from {a}|run away from {a}|weigh {a}|measure {a}|photograph {a}|
  drop {a}|put down {a}|polish {a}|order {a}|cook {a}|play {a}|call {a}|delete {a}|cancel {a}|
  book {a}|pay {a}|send {a}|read {a}|write {a}|slam {a}|go away from {a}|rotate {a}|
  put {a} inside the box|put {a} in the chest|put {a} on top of the box|put {a} under the ball|
  dance|sing|jump|wait|turn around|sleep|stop|shut down|sit down|spin|go home|go left|turn right|
  crush {a}|shatter {a}|demolish {a}|dismantle {a}|melt {a}|freeze {a}|boil {a}|bake {a}|fry {a}|
  chop {a}|slice {a}|peel {a}|chew {a}|swallow {a}|lick {a}|sniff {a}|taste {a}|drink {a}|scrub {a}|
  rinse {a}|wipe {a}|dust {a}|dry {a}|soak {a}|vacuum {a}|varnish {a}|decorate {a}|engrave {a}|
  label {a}|sketch {a}|film {a}|scan {a}|print {a}|copy {a}|sign {a}|glue {a}|weld {a}|sharpen {a}|
  inflate {a}|deflate {a}|puncture {a}|scratch {a}|bury {a}|recycle {a}|discard {a}|donate {a}|
  rent {a}|auction {a}|insure {a}|advertise {a}|design {a}|build {a}|assemble {a}|invent {a}|
  imagine {a}|forget {a}|memorize {a}|praise {a}|insult {a}|greet {a}|feed {a}|tickle {a}|shoot {a}|
  stab {a}|attack {a}|juggle {a}|dribble {a}|seal {a}|barricade {a}|fasten {a}|bolt {a} shut|
  push {a} shut|swing {a} closed|lock up {a}|throw away {a}|get rid of {a}|back away from {a}|
  retreat from {a}|flee from {a}|steer clear of {a}|turn your back on {a}|talk to {a}|listen to {a}|
  shout at {a}|think about {a}|dream about {a}|complain about {a}|set fire to {a}|
  take a photo of {a}|take apart {a}|download {a}|upload {a}|uninstall {a}|update {a}|upgrade {a}|
  reboot {a}|reset {a}|encrypt {a}|rename {a}|edit {a}|archive {a}|sync {a}|stream {a}|mute {a}|
  pause {a}|tweet about {a}|subscribe to {a}|unsubscribe from {a}|reply to {a}|schedule {a}|
  reschedule {a}|postpone {a}|renew {a}|refund {a}|reserve {a}|confirm {a}|translate {a}|
  summarize {a}|spell {a}|define {a}|calculate {a}|rate {a}|review {a}|recommend {a}|apply for {a}|
  sign up for {a}|remind me about {a}|add {a} to my shopping list|check my balance|
  change my password|transfer fifty dollars to savings|set an alarm for seven|text my sister|
  turn up the volume|dim the lights|skip this track|convert miles to kilometers|flip a coin|log out|
  take a nap|take a break|get some rest|go to sleep|whistle|laugh|sneeze|clap|meditate

other_things: >-
  goal|goal square|goal tile|lava|start square|banana|apple|
  chair|table|sofa|bed|cup|mug|plate|knife|spoon|bottle|phone|laptop|book|pen|lamp|
  television|fridge|oven|sink|towel|shoe|hat|coat|dog|cat|bird|horse|elephant|car|bicycle|train|
  tree|flower|rock|sword|hammer|ladder|rope|guitar|pizza|sandwich|coffee|milk|water|kitchen|
  bathroom|garden|store|school|office|airport|beach|moon|paris|london|doctor|mother|friend|kids|
  window|wall|ceiling|floor|stairs|mirror|clock|pillow|newspaper|letter|email|money|account|website|
  app|song|music|movie|alarm|timer|meeting|flight|hotel|restaurant|groceries|laundry|weather|news|
  list|calendar|card|bill|tax|recipe|dinner|taxi|dragon|monster|robot|person|pace|triangle|star|
  coin|umbrella|camera|wallet|medicine|message|reminder|picture|bank|job|conversation|pear|peach|
  mango|carrot|potato|onion|cabbage|cucumber|mushroom|bread|cheese|soup|salad|pasta|rice|noodles|
  burger|sausage|steak|cake|cookie|pancake|yogurt|tea|juice|beer|sugar|breakfast|lunch|snack|fork|
  spatula|ladle|whisk|pan|kettle|toaster|blender|microwave|dishwasher|napkin|tray|stool|bench|couch|
  desk|shelf|carpet|rug|curtain|blanket|mattress|cushion|candle|vase|broom|mop|sponge|soap|
  toothbrush|comb|razor|shampoo|faucet|shower|toilet|radiator|fan|chimney|roof|shirt|trousers|
  jacket|sweater|scarf|glove|sock|sandal|belt|helmet|necklace|bracelet|glasses|pencil|crayon|eraser|
  ruler|stapler|scissors|notebook|magazine|dictionary|map|poster|stamp|ticket|passport|receipt|
  screwdriver|pliers|drill|shovel|rake|axe|nail|hose|wire|cable|battery|flashlight|computer|tablet|
  printer|monitor|mouse|headphones|speaker|radio|router|microphone|piano|violin|trumpet|flute|drum|
  doll|kite|puzzle|skateboard|racket|bus|tram|airplane|helicopter|boat|ship|scooter|motorcycle|
  tractor|rocket|tire|engine|cow|pig|sheep|goat|rabbit|chicken|duck|frog|snake|spider|bee|butterfly|
  lion|tiger|monkey|wolf|whale|shark|leaf|branch|bush|cactus|feather|river|lake|mountain|valley|
  island|desert|volcano|meadow|bridge|highway|street|village|city|museum|library|hospital|pharmacy|
  supermarket|bakery|cinema|theater|stadium|gym|university|factory|zoo|tokyo|berlin|chicago|canada|
  italy|teacher|nurse|dentist|lawyer|plumber|chef|waiter|manager|colleague|customer|father|brother|
  sister|baby|loan|mortgage|salary|paycheck|invoice|budget|deposit|payment|refund|balance|credit|
  debt|pension|insurance|investment|currency|discount|subscription|contract|transaction|reservation|
  appointment|vacation|visa|itinerary|deadline|project|presentation|interview|resume|file|folder|
  document|spreadsheet|browser|password|playlist|podcast|video|photo|blog|database|software|
  settings|notification|voicemail|internet|forecast|temperature|traffic|poem|story|joke|riddle|
  lesson|homework|exam|language|history|science|idea|opinion|question|answer|problem|solution|
  reason|decision|advice|truth|secret|memory|dream|hope|fear|anger|happiness|courage|patience|
  freedom|justice|luck|silence|habit|hobby|health|headache|birthday|wedding|weekend

other_colors: >-
  pink|orange|black|white|brown|beige|striped|transparent|rainbow|tan|cream|ivory|ebony|chocolate|
  tangerine|apricot|salmon|sepia|mahogany|multicolored|checkered|colorless

other_descriptions: >-  # {n} is the noun and {ns} its plural. {c} and {other} are colours.
  any {n} except the {c} one|any {n} but the {c} one|a {n} that is not {c}|the non - {c} {n}|
  the {n} that isn ' t {c}|a {n} other than the {c} one|any {n} apart from the {c} one|
  a {n} , but not the {c} one|a {n} which is not {c}|any {n} unless it is {c}|the not {c} {n}|
  a {n} of any colour but {c}|a {n} that is neither {c} nor {other}|any {n} besides the {c} one|
  the {n} that is not on your left|a {n} that is not behind you|all the {ns}|all {ns}|
  all of the {ns}|all the {c} {ns}|every {n}|every {c} {n}|each {n}|both {ns}|both {c} {ns}|
  two {ns}|three {ns}|two {c} {ns}|2 {ns}|four {ns}|several {ns}|the {c} and {other} {ns}|
  the {c} or {other} {n}|the {c} and the {other} {n}|the farthest {n}|the furthest {c} {n}|
  the most distant {n}|the second {n}|the third {n}|the last {n}|the other {n}|another {n}|
  the locked {n}|the unlocked {n}|the closed {n}|the biggest {n}|the smallest {n}|
  the {n} in the next room|the {n} in the corner|the {n} in the middle|the same {n} as before

conditions: >-  # {x} is a clause.
  if {a} is locked , {x}|if {a} is open , {x}|if you see {a} , {x}|if there is {a} , {x}|
  {x} if you can find {a}|{x} if {a} is closed|{x} unless {a} is there|unless you have {a} , {x}|
  if you cannot reach {a} , {x}|in case {a} is missing , {x}|whenever you see {a} , {x}|
  if {a} is here then {x}|{x} only if {a} is near|{x} without touching {a}|{x} , avoiding {a}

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
  lorem ipsum dolor|1 2 3|? ? ?|go|pick up|open|put|go to|red|left|and then|please|help|
  who owns {a} ?|who made {a} ?|whose is {a} ?|what happened to {a} ?|what is inside {a} ?|
  what is {a} made of ?|what is {a} for ?|how heavy is {a} ?|how old is {a} ?|how big is {a} ?|
  why is {a} here ?|where did you leave {a} ?|when did you last see {a} ?|
  have you ever noticed {a} ?|are you holding {a} ?|were you carrying {a} ?|
  has anyone touched {a} ?|was {a} expensive ?|does {a} belong to you ?|is {a} bigger than {b} ?|
  what is the difference between {a} and {b} ?|do you prefer {a} or {b} ?|who left {a} beside {b} ?|
  why was {a} unlocked ?|{a} looks lovely|{a} belongs to my neighbor|{a} has disappeared|
  {a} seems stuck|{a} costs too much|{a} used to be mine|{a} reminds me of {b}|
  {a} is lying near {b}|somebody grabbed {a} earlier|they carried {a} upstairs|
  we walked to {a} last night|my uncle collected {a}|i already fetched {a}|i can ' t remember {a}|
  i wonder who took {a}|nobody cares about {a}|what is my account balance ?|
  why was my card declined ?|when is my rent due ?|how much did i spend on food last month ?|
  what is the interest rate on my loan ?|has my paycheck arrived yet ?|
  is there a fee for withdrawals abroad ?|what is my credit score ?|
  how many reward points do i have ?|what is the exchange rate for euros ?|
  i think someone stole my debit card|there is a payment i do not recognize|
  my transfer is still pending|how much tax do i owe ?|when does the bank open ?|
  is my flight on time ?|do i need a visa for vietnam ?|how much luggage am i allowed ?|
  what time does the last train leave ?|which terminal do we depart from ?|
  is breakfast included with the room ?|how bad is the traffic downtown ?|
  what time zone is sydney in ?|my bags never arrived|we are going to spain in june|
  is it safe to travel there ?|how long is the drive to boston ?|what plug do they use in japan ?|
  how many vacation days do i have left ?|when is my next meeting ?|who is on call this week ?|
  was my leave request approved ?|the deadline moved to friday|my boss is out of the office|
  i am working from home today|the printer is jammed again|what does my health plan cover ?|
  i got a promotion|the wifi keeps dropping|my phone battery is dead|where is my order ?|
  how many calories are in a bagel ?|how long should eggs boil ?|what can i use instead of flour ?|
  what is for dinner tonight ?|when is my oil change due ?|how much gas is in the tank ?|
  who won the game last night ?|what is the capital of peru ?|who wrote hamlet ?|
  how tall is mount everest ?|what is fifteen percent of eighty ?|what does serendipity mean ?|
  what song is this ?|what day is it today ?|is it going to snow ?|are you a real person ?|
  who built you ?|where are you from ?|do you have any pets ?|what are your hobbies ?|
  what is your favorite film ?|how was your weekend ?|good evening|good night|nice to meet you|
  long time no see|take care|have a great day|happy birthday|congratulations|no worries|
  that makes sense|you are hilarious|i am bored|i feel a bit sick|it is freezing outside|
  wow , amazing|oops , my mistake|sounds good to me

fillers: >-
  um|uh|just|really|simply|actually|carefully|gently|slowly|perhaps|indeed|well|so|quite|kindly|,|
  still|somehow|maybe|exactly|please
