"""Commands that move a thing or use a tool, in Chinese, for a backbone that reads it.

The wordings are model-written. Those of validation and test never train.
"""

from typing import Any

_PAIRS = """
red 红色 green 绿色 blue 蓝色 purple 紫色 yellow 黄色 grey 灰色
ball 球 key 钥匙 box 盒子 plate 盘子 bowl 碗 book 书 lamp 台灯 phone 手机 towel 毛巾 bottle 瓶子
spoon 勺子 chair 椅子 basket 篮子 pillow 枕头 apple 苹果 mug 马克杯 pan 平底锅 shelf 架子
drawer 抽屉 bag 袋子 pen 钢笔 laptop 电脑 shoe 鞋 bucket 水桶 vase 花瓶 clock 闹钟 brush 刷子
jar 罐子 knife 刀 sponge 海绵 hat 帽子 toy 玩具 folder 文件夹 candle 蜡烛 rope 绳子 cable 电线
carton 纸箱 stool 凳子 radio 收音机 fan 风扇
fork 叉子 kettle 水壶 blanket 毯子 wallet 钱包 mirror 镜子 banana 香蕉 crate 木箱 helmet 头盔
hammer 锤子 teapot 茶壶 notebook 笔记本 cushion 靠垫 lemon 柠檬 barrel 木桶 glove 手套 camera 相机
wipe 擦拭 scrub 刷洗 cut 切开 stir 搅拌 sweep 清扫 polish 抛光 paint 涂色 press 按压 scrape 刮净
loosen 松开 repair 修理 measure 测量
""".split()
WORDS = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))

# {a} is moved, and {b} stays. {where} is one way to say the relation.
MOVES = {
    "train": (
        "把{a}放到{b}{where}",
        "将{a}放在{b}{where}",
        "请把{a}移到{b}{where}",
        "拿起{a}，放到{b}{where}",
        "抓住{a}，然后把它丢在{b}{where}",
        "去拿{a}并摆在{b}{where}",
        "{a}应该在{b}{where}",
        "{a}放{b}{where}",
        "我想让{a}待在{b}{where}",
        "从地上捡起{a}送到{b}{where}",
        "能帮我把{a}挪到{b}{where}吗",
        "确保{a}最后位于{b}{where}",
        "在{b}{where}放上{a}",
        "往{b}{where}摆{a}",
        "{b}{where}是放{a}的地方",
        "{b}{where}我需要{a}",
        "{b}{where}应该有{a}",
        "找到{b}，把{a}放在它{where}",
        "先去{b}那里，再将{a}移到它{where}",
        "看到{b}了吗？在它{where}放{a}",
    ),
    "validation": (
        "取来{a}，平放于{b}{where}",
        "{a}得在{b}{where}",
        "{b}{where}，麻烦摆好{a}",
        "寻找{b}，然后让{a}落在它{where}",
    ),
    "test": (
        "带上{a}，留在{b}{where}",
        "可以将{a}安置在{b}{where}吗",
        "你必须在{b}{where}存放{a}",
        "走到{b}跟前，把{a}搁在它{where}",
    ),
}
RELATIONS = {
    "near": ("旁边", "附近", "边上", "一旁"),
    "on": ("上", "上面", "顶上"),
    "in": ("里", "里面", "内部"),
    "under": ("下面", "底下", "下方"),
}
# {a} is a tool that is used on {b}.
USES = (
    "用{a}{verb}{b}",
    "拿起{a}并{verb}{b}",
    "握住{a}，然后{verb}{b}",
    "请使用{a}来{verb}{b}",
    "{b}需要用{a}{verb}",
)


def reads_chinese(tokenizer: Any) -> bool:
    """Whether it has tokens for Chinese words, and does not just spell them out in bytes."""
    tokens = tokenizer.encode(text := "".join(WORDS.values()), add_special_tokens=False)
    return len(tokens) < 1.2 * len(text) and tokens.count(tokenizer.unk_token_id) < len(tokens) / 20
