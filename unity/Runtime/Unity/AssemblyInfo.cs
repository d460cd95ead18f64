using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Packhouse.Editor")]
[assembly: InternalsVisibleTo("Packhouse.PlayMode")]
