using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Packhouse.Cli
{
    /// <summary>Reads <c>--region</c>, <c>--app-version</c> and <c>--tag</c>. It refuses mistakes that the library lets pass.</summary>
    internal static class AudienceFlags
    {
        private const string RegionCodes = @"
            AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT BV BW
            BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER ES ET FI
            FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN
            IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME
            MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF
            PG PH PK PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV
            SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS YE
            YT ZA ZM ZW";

        private static readonly string[] Regions = RegionCodes.Split(Array.Empty<char>(), StringSplitOptions.RemoveEmptyEntries);

        /// <exception cref="RefusalException">A value is one that no audience could name.</exception>
        public static AudienceInfo Read(string? region, string? appVersion, IEnumerable<string> tagValues)
        {
            if (region is not null && !Regions.Contains(region))
            {
                throw SyncFlags.WrongValue("--region", region, "an ISO 3166-1 alpha-2 code in capitals, such as DE, or GB for the UK");
            }

            if (appVersion is not null && VersionNumbers.Read(appVersion) is null)
            {
                throw SyncFlags.WrongValue("--app-version", appVersion, "one app's version, such as 2.3.1, and not a range");
            }

            var tags = tagValues.SelectMany(value => value.Split(',')).Select(tag => tag.Trim()).ToList();
            if (tags.Find(tag => !Regex.IsMatch(tag, @"\A[a-z0-9][a-z0-9._-]{0,63}\z")) is string wrongTag)
            {
                throw SyncFlags.WrongValue("--tag", wrongTag, "up to 64 lower-case letters, digits, '.', '_' and '-', such as beta-testers");
            }

            return new AudienceInfo(region, appVersion, tags);
        }
    }
}
