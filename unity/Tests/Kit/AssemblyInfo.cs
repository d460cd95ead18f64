using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Packhouse.PlayMode")]
