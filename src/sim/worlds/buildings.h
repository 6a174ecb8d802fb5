/* Each is built on the ground at a frame whose x runs along the street, which lies toward -y. They
 * return false, and build nothing, where there is no room. */
#ifndef ALIGHT_SIM_WORLDS_BUILDINGS_H
#define ALIGHT_SIM_WORLDS_BUILDINGS_H

#include "sim/worlds/builder.h"

bool building_house(world_builder *builder, rigid frame, double length_m, double width_m,
                    random_stream *random);
bool building_flats(world_builder *builder, rigid frame, double length_m, double width_m,
                    random_stream *random);
bool building_barn(world_builder *builder, rigid frame, double length_m, double width_m,
                   random_stream *random);
bool building_shed(world_builder *builder, rigid frame, random_stream *random); /* or a garage */
bool building_hut(world_builder *builder, rigid frame, random_stream *random);
bool building_petrol_station(world_builder *builder, rigid frame, random_stream *random);

#endif
