#include "geometry/geodesy.h"

#include "base/vec.h"

static const double equator_radius_m = 6378137.0;
static const double eccentricity_squared = 6.69437999014e-3;

static mat3 ned_from_ecef(geo_point at)
{
    const double sin_lat = sin(at.lat_deg * RAD_PER_DEG), cos_lat = cos(at.lat_deg * RAD_PER_DEG);
    const double sin_lon = sin(at.lon_deg * RAD_PER_DEG), cos_lon = cos(at.lon_deg * RAD_PER_DEG);
    const vec3 north = {-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat};
    const vec3 east = {-sin_lon, cos_lon, 0.0};
    return mat3_from_rows(north, east, vec3_cross(north, east));
}

static vec3 ecef_m(geo_point at)
{
    const vec3 up = vec3_scale(mat3_row(ned_from_ecef(at), 2), -1.0);
    const double normal_m = equator_radius_m / sqrt(1.0 - eccentricity_squared * square(up.z));
    return vec3_scale((vec3){up.x, up.y, up.z * (1.0 - eccentricity_squared)}, normal_m);
}

geo_offset geodesy_offset(geo_point origin, geo_point point)
{
    const vec3 ned_m = mat3_apply(ned_from_ecef(origin), vec3_sub(ecef_m(point), ecef_m(origin)));
    return (geo_offset){ned_m.x, ned_m.y};
}

geo_point geodesy_point(geo_point origin, geo_offset offset)
{
    /* The ground falls away under the plane; a sphere tells by how much, closely enough. */
    const double drop_m = (square(offset.north_m) + square(offset.east_m)) / (2 * equator_radius_m);
    const vec3 ned_m = {offset.north_m, offset.east_m, drop_m};
    const vec3 p =
        vec3_add(ecef_m(origin), mat3_apply(mat3_transpose(ned_from_ecef(origin)), ned_m));
    return (geo_point){atan2(p.z, (1.0 - eccentricity_squared) * hypot(p.x, p.y)) / RAD_PER_DEG,
                       atan2(p.y, p.x) / RAD_PER_DEG};
}
