train: images
val:
test:
names:
  0: "surface"
  1: "person"
  2: "pad"
  3: "flag"
