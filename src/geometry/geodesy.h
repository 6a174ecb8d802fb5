/* Between WGS 84 coordinates and metres on the plane that touches the ellipsoid at an origin. */
#ifndef ALIGHT_GEOMETRY_GEODESY_H
#define ALIGHT_GEOMETRY_GEODESY_H

typedef struct {
    double lat_deg, lon_deg;
} geo_point;

typedef struct {
    double north_m, east_m;
} geo_offset;

/* Distances are those at sea level, which are short by 0.016 % for each kilometre of altitude. Both
 * directions hold across the date line and near the poles, up to 100 km from the origin. */
geo_offset geodesy_offset(geo_point origin, geo_point point);
geo_point geodesy_point(geo_point origin, geo_offset offset);

#endif
