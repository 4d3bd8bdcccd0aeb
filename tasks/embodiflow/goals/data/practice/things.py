"""Household objects by what can be done with them. The lists are model-written.

A slash joins names that people use for the same thing.
"""

FOOD = """apple banana orange pear peach lemon lime mango melon/watermelon grapes/grape strawberry
tomato potato/spud onion carrot cucumber lettuce/cabbage broccoli pepper garlic mushroom corn
avocado pumpkin egg bread/loaf/loaf_of_bread toast bagel sandwich cake pie cookie/biscuit muffin
donut/doughnut pizza burger/hamburger cheese butter yogurt/yoghurt ham bacon sausage steak/meat
chicken fish salad pasta/spaghetti rice cereal flour sugar salt honey chocolate candy/sweets
chips/crisps ice_cream leftovers groceries/shopping snack nuts popcorn peanut_butter"""
DRINKS = """milk water juice/orange_juice coffee tea wine beer soda/coke/cola/pop lemonade soup
oil/olive_oil vinegar cream smoothie sauce"""
VESSELS = """cup/mug/coffee_cup/coffee_mug glass/drinking_glass/tumbler/water_glass bowl
wine_glass/goblet pot/saucepan/cooking_pot pan/frying_pan/skillet jug/pitcher teapot vase/urn
bucket/pail watering_can"""
LIDDED = """bottle/water_bottle/flask jar wine_bottle can/tin box/carton/cardboard_box
envelope laptop/notebook_computer umbrella book/novel wallet/billfold"""
READING = """book/novel/paperback/textbook magazine newspaper/paper letter/mail/post
notebook/notepad diary/journal manual recipe map dictionary comic report/document brochure"""
CLOTHES = """shirt/t-shirt/blouse jacket/coat sweater/jumper/pullover pants/trousers/jeans dress
skirt socks/sock shoes/sneakers/trainers boots/boot slippers hat/cap scarf gloves tie belt apron
glasses/spectacles/eyeglasses sunglasses/shades watch/wristwatch necklace ring helmet pajamas
headphones/headset/earphones clothes/laundry"""
SMALL = """plate/dish saucer fork spoon/teaspoon knife/blade butter_knife spatula/turner ladle/scoop
whisk tongs grater peeler corkscrew/bottle_opener rolling_pin colander/strainer/sieve lid
salt_shaker pepper_shaker/pepper_mill napkin/serviette sponge/dish_sponge/scrubber
cloth/rag/washcloth/dishcloth towel/bath_towel hand_towel paper_towel/kitchen_roll
toilet_paper/toilet_roll/loo_roll/roll_of_toilet_paper tissue_box/tissues/box_of_tissues
soap/soap_bar/bar_of_soap soap_bottle/soap_dispenser/hand_soap/lotion dish_soap/washing-up_liquid
spray_bottle/spray/cleaner detergent/washing_powder shampoo toothbrush toothpaste comb
hairbrush/brush scrub_brush/toilet_brush razor/shaver perfume lipstick plunger mop broom dustpan
duster pills/medicine/medication thermometer bandage keys/key/key_chain/car_keys/set_of_keys
credit_card/card/bank_card coin money/cash ticket passport receipt stamp pen/biro pencil crayon
marker/highlighter eraser/rubber ruler stapler scissors tape glue folder/binder calculator
phone/cellphone/cell_phone/mobile/smartphone/telephone tablet/ipad charger cable/cord/wire battery
remote_control/remote/tv_remote/clicker/controller mouse keyboard camera cd/disc/disk/dvd
alarm_clock/clock pillow/cushion blanket/duvet/quilt/comforter sheet hanger candle matches
statue/figurine/sculpture/statuette trophy photo/picture/photograph/frame painting
plant/house_plant/potted_plant flowers/bouquet toy teddy_bear/teddy/stuffed_animal doll puzzle
ball/football basketball bat/baseball_bat racket/tennis_racket dumbbell/weight guitar violin
hammer screwdriver wrench/spanner pliers nail screw rope parcel/package gift/present leash coaster
magnet needle block cube brick bulb/light_bulb ashtray cane/walking_stick trash/rubbish/garbage"""
SURFACES = """table table table dining_table/kitchen_table/dinner_table coffee_table
side_table/end_table/small_table/night_stand nightstand/bedside_table/night_stand/side_table
counter/countertop/counter_top/worktop/kitchen_counter desk/writing_desk shelf/shelves/shelving_unit
bookshelf/bookcase dresser/chest_of_drawers/bureau tv_stand/television_stand sideboard/buffet
floor/ground rug/carpet/mat tray plate/dish cutting_board/chopping_board windowsill/sill/ledge
mantel/mantelpiece workbench cart/trolley rack/drying_rack/dish_rack towel_rack/towel_holder/rail
toilet_paper_holder/toilet_paper_hanger hook/peg stove/stove_burner/hob/cooker/stovetop/burner
ironing_board stairs/steps piano island stand toilet/loo"""
SEATS = """chair/seat armchair/arm_chair/recliner/easy_chair stool ottoman/footstool/footrest bench
sofa/couch/settee sofa/couch/loveseat"""
BEDS = "bed bed sofa/couch/settee hammock mattress cot/crib"
CUPBOARDS = """fridge/refrigerator/icebox fridge/refrigerator freezer cabinet/cupboard
cupboard/cabinet/kitchen_cabinet drawer drawer wardrobe/closet pantry/larder safe/vault/lockbox
locker chest/trunk box/cardboard_box/crate suitcase/luggage backpack/rucksack bag/handbag/purse
toolbox lunchbox briefcase cooler mailbox/letterbox filing_cabinet medicine_cabinet cage"""
MACHINES = """microwave/microwave_oven microwave oven dishwasher washing_machine/washer
dryer/tumble_dryer"""
BINS = """trash_can/garbage_can/bin/trash/trashcan/garbage/wastebasket/dustbin/rubbish_bin/trash_bin
garbage_can/trash_can/bin/waste_bin/recycling_bin"""
BASINS = """sink/basin/sink_basin/washbasin sink/kitchen_sink bathtub/tub/bath/bathtub_basin basket
hamper/laundry_basket bowl/fruit_bowl pot/saucepan pan/frying_pan/skillet cup/mug bucket/pail jar
container/tupperware"""
DOORS = """door door window window front_door back_door garage_door gate curtains/curtain/drapes
blinds/blind/shades shutters hatch skylight shower_door shower_curtain lid"""
LIGHTS = """lamp/light light/lights/ceiling_light/lamp lamp floor_lamp/standing_lamp
desk_lamp/table_lamp/reading_lamp light/light_switch/lights"""
TAPS = "faucet/tap faucet/tap/water shower sprinkler hose"
GADGETS = """television/tv/telly/tv_set television/tv radio stereo/hifi/music_player/sound_system
speaker computer/pc/desktop laptop monitor/screen/display printer router/modem/wifi projector
console/game_console/playstation fan/ceiling_fan heater/radiator/heating/space_heater
air_conditioner/ac/air_conditioning/aircon humidifier boiler kettle toaster blender/mixer
coffee_maker/coffee_machine/espresso_machine rice_cooker grill/barbecue stove/cooker/hob/burner
iron hair_dryer/hairdryer/blow_dryer vacuum_cleaner/vacuum/hoover drill alarm timer
flashlight/torch phone/cellphone/mobile tablet camera charger extractor/hood treadmill"""
ROOMS = """kitchen bedroom bathroom/restroom/washroom living_room/lounge/sitting_room dining_room
office/study/home_office hallway/hall/corridor garage garden/yard basement/cellar laundry_room"""
PETS = "cat/kitten/kitty dog/puppy rabbit/bunny hamster"
PEOPLE = "man woman child/kid guest/visitor"
FIXTURES = "wall ceiling mirror fireplace poster outlet/socket doorway corner pillar aquarium"

ADJECTIVES = """red blue green yellow white black brown grey pink purple gold silver dark big small
large little tall long round square old new wooden metal plastic glass leather empty full dirty
clean wet folded striped spare nearest other left right top bottom middle first favourite fancy
broken heavy shiny cold warm used""".split()
# These can be part of an object's own name, as in `red_mug` or `hall_lamp`.
QUALIFIERS = """red blue green yellow white black big small left right upper lower kitchen bedroom
bathroom office hall garden porch guest baby travel paper steel wooden""".split()

Thing = tuple[str, ...]  # Its names.


def _things(*lists: str) -> list[Thing]:
    return [tuple(names.split("/")) for names in " ".join(lists).split()]


KINDS = {
    "item": _things(FOOD, DRINKS, VESSELS, VESSELS, LIDDED, READING, CLOTHES, SMALL, SMALL),
    "food": _things(FOOD),
    "drink": _things(DRINKS),
    "vessel": _things(VESSELS),
    "reading": _things(READING),
    "clothing": _things(CLOTHES),
    "surface": _things(SURFACES, SEATS, BEDS),
    "seat": _things(SEATS),
    "bed": _things(BEDS),
    "container": _things(CUPBOARDS, MACHINES, BINS, BASINS, BASINS),
    "cupboard": _things(CUPBOARDS, MACHINES),
    "machine": _things(MACHINES),
    "bin": _things(BINS),
    "door": _things(DOORS),
    "curtain": _things("curtains/curtain/drapes blinds/blind/shades"),
    "window": _things("window"),
    "openable": _things(DOORS, DOORS, CUPBOARDS, MACHINES, LIDDED),
    "light": _things(LIGHTS),
    "tap": _things(TAPS),
    "heater": _things("heater/radiator/heating"),
    "fan": _things("fan air_conditioner/ac"),
    "screen": _things("television/tv/telly"),
    "draughty": _things("window window door"),
    "stereo": _things("radio stereo/hifi speaker"),
    "player": _things("radio stereo/hifi television/tv speaker"),
    "gadget": _things(GADGETS, LIGHTS),
    "device": _things(GADGETS, LIGHTS, LIGHTS, MACHINES, TAPS),
    "washable": _things(VESSELS, SURFACES, CLOTHES, BASINS, "plate fork knife spoon mirror apple"),
    "room": _things(ROOMS),
    "pet": _things(PETS),
    "person": _things(PEOPLE),
    "place": _things(SURFACES, SEATS, BEDS, CUPBOARDS, MACHINES, BASINS, DOORS, GADGETS, FIXTURES),
}
EVERYTHING = list(dict.fromkeys(thing for things in KINDS.values() for thing in things))
KINDS["thing"] = EVERYTHING
